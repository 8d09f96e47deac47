package cloud

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var mc = &tool.Tool{
	Names: "mc mcli",
	About: "MinIO's client: the host behind the alias, from MC_HOST_<alias> or its config.json.",
	Flags: tool.Flags{Values: `-C --config-dir --older-than --newer-than --exclude --attr --storage-class --name --exec --version-id
		--api --path --vid --rewind --region --sc --tags --exclude-bucket --max-workers --checksum --enc-c --enc-kms --resolve
		--limit-upload --limit-download -H --custom-header`},
	Target: func(c *tool.Call) target.Target {
		for _, operand := range c.Operands {
			if mcEndpoint(c, operand).Value != "" {
				return mcTarget(c, operand)
			}
		}
		return target.Target{}
	},
	DryRun: tool.Flag("--dry-run", "--fake"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "alias set|s, config host add", Impact: tool.Read,
			Then: func(c *tool.Call) { c.View = mcAliasFact.Set(c.View, c.Object(0), c.Object(1)) }},
		{Verbs: "find", When: tool.Given("--exec"), Then: func(c *tool.Call) {
			c.Shell(c.View, strings.ReplaceAll(c.Value("--exec"), "{}", strings.TrimSuffix(c.Object(0), "/")+"/*"))
		}},
		{Verbs: "ls|cat|head|stat|du|tree|find|diff|watch|ping|ready|sql|alias|config|share|update, admin info|trace|logs|top|prometheus",
			Impact: tool.Read},
		{Verbs: "cp|mv|mirror|pipe|put|get", Then: minio.Copies("--remove")},
		{Verbs: "rm", When: tool.Flag("--stdin"), Impact: tool.CannotTell, Does: "deletes the objects that its input lists"},
		{Verbs: "rm", Then: func(c *tool.Call) { minio.RemoveAnywhere(c, c.On("-r", "--recursive"), c.Objects...) }},
		{Verbs: "rb", Then: minio.Changes(tool.Destructive, "deletes the bucket")},
		{Verbs: "version suspend", Then: minio.Changes(tool.Destructive, "stops keeping old versions in")},
		{Verbs: "anonymous|policy set public|download|upload", Then: minio.Changes(tool.Destructive, "opens to everyone")},
		{Verbs: "mb|undo", Then: minio.Changes(tool.Write, "changes")},
		{Verbs: "* ls|list|info|get|get-json|links|status|export|describe|generate|backlog, * * ls|list|info|get|status|export|entities",
			Impact: tool.Read},
		{Verbs: "admin|anonymous|policy|version|ilm|tag|event|encrypt|retention|legalhold|replicate|quota|cors|batch|idp *",
			Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		Read:    []string{"mc ls prod/uploads", "mc cp prod/uploads/a.png /tmp/a.png"},
		NonProd: []string{"mc alias set store http://localhost:9000 a b && mc rb --force store/uploads"},
		Write:   []string{"mc cp drafts/idea.txt prod/uploads/", "MC_HOST_store=https://a:b@s3.main.corp.example mc admin service restart store"},
		Destructive: []string{
			"mc anonymous set public prod/uploads",
			"MC_HOST_store=https://a:b@s3.main.corp.example mc rm -r --force store/uploads",
			"mc find prod/uploads --exec 'mc rm {}'",
		},
		Ask: []string{"mc rm -r --force drafts"},
	},
}

var minio = provider.Store{Target: mcTarget, Path: func(c *tool.Call, operand string) (string, bool) {
	alias, object, _ := strings.Cut(operand, "/")
	// An alias that cannot be found may be configured where prodgate does not look.
	_, err := c.View.Stat(alias)
	return object, mcEndpoint(c, operand).Value != "" ||
		err != nil && alias != "" && alias != "-" && (object != "" || c.Verb == "rb" || !view.Known(alias))
}}

var mcConfig = view.Decoded[struct {
	Aliases map[string]struct{ URL string }
}](json.Unmarshal)

func mcEndpoint(c *tool.Call, operand string) envdetect.Setting {
	alias, _, _ := strings.Cut(operand, "/")
	folder := cmp.Or(c.Setting("-C", "--config-dir", "$MC_CONFIG_DIR").Value, c.View.Home("."+c.Name))
	config, _ := mcConfig.Load(c.View, filepath.Join(folder, "config.json"))
	set, _ := mcAliasFact.Get(c.View, alias)
	saved := envdetect.Setting{Value: cmp.Or(set, config.Aliases[alias].URL), Source: `mc's alias "` + alias + `"`}
	return c.Setting("$MC_HOST_" + alias).Or(saved)
}

func mcTarget(c *tool.Call, operand string) target.Target {
	var t target.Target
	if endpoint := mcEndpoint(c, operand); endpoint.Value != "" {
		t = c.Scene().URL(endpoint)
	}
	alias, _, _ := strings.Cut(operand, "/")
	return t.With(target.App, alias, "mc's alias")
}

var mcAliasFact = view.TextFact("address of an mc alias")
