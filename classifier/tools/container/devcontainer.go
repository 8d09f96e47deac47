package container

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/compose"
	"prodgate/envdetect/docker"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var devcontainer = &tool.Tool{
	Names: "devcontainer",
	About: "The engine, as for docker. The command of exec is judged with the workspace mounted, and with the variables of devcontainer.json.",
	Flags: tool.Flags{Help: "-h", Leading: true, Values: "--workspace-folder --config --override-config --remote-env --container-id --id-label " +
		"--user-data-folder --docker-path --docker-compose-path --container-data-folder --container-system-data-folder " +
		"--log-level --log-format --terminal-columns --terminal-rows --default-user-env-probe"},
	Target: func(c *tool.Call) target.Target { return docker.Engine(c.Scene(), docker.Settings{}) },
	Rules: []tool.Rule{
		{Verbs: "exec", Then: execInWorkspace},
		{Verbs: "read-configuration|outdated|upgrade, features info|resolve-dependencies, templates metadata", Impact: tool.Read},
		{Verbs: "features|templates", Then: (*tool.Call).Opaque},
		{Verbs: "up|build|set-up|run-user-commands", Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		NonProd:     []string{"devcontainer up --workspace-folder .", "devcontainer exec --workspace-folder . rm -rf node_modules"},
		Destructive: []string{"devcontainer exec --remote-env PGHOST=db.main.corp.example psql -c 'DROP TABLE carts'"},
		Ask:         []string{"devcontainer exec --workspace-folder . rm -rf drafts"},
	},
}

type workspaceConfig struct {
	WorkspaceFolder         string
	ContainerEnv, RemoteEnv map[string]string
}

var workspaceFormat = view.Decoded[workspaceConfig](view.UnmarshalJSONC)

func execInWorkspace(c *tool.Call) {
	c.Parse(c.Objects)
	workspace := c.View.Chdir(c.Value("--workspace-folder"))
	file := workspace.Abs(".devcontainer/devcontainer.json")
	if !c.View.IsFile(file) {
		file = workspace.Abs(".devcontainer.json")
	}
	file = cmp.Or(c.Value("--override-config"), c.Value("--config"), file)

	var container compose.Container
	config, err := workspaceFormat.Load(c.View, file)
	if err != nil && c.View.IsFile(file) {
		container.Unread = c.View.Short(file) + " is not valid JSON"
	}
	fill := func(reference string) string {
		if local, ok := strings.CutPrefix(reference, "localEnv:"); ok {
			name, fallback, _ := strings.Cut(local, ":")
			return cmp.Or(c.View.Getenv(name), fallback)
		} else if reference == "localWorkspaceFolderBasename" {
			return filepath.Base(workspace.Dir())
		}
		return view.Unknown
	}
	for _, variables := range []map[string]string{config.ContainerEnv, config.RemoteEnv} {
		for name, value := range variables {
			container.Variables = append(container.Variables, name+"="+os.Expand(value, fill))
		}
	}
	container.Variables = append(container.Variables, c.Values("--remote-env")...)
	container.Dir = os.Expand(cmp.Or(config.WorkspaceFolder, "/workspaces/${localWorkspaceFolderBasename}"), fill)
	container.Mounts = []view.Mount{{From: workspace.Dir(), To: container.Dir}}
	c.Run(inside(c, container, c.Operands))
}
