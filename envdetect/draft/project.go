package draft

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"prodgate/envdetect"
	"prodgate/envdetect/ansible"
	"prodgate/envdetect/git"
	"prodgate/envdetect/pipeline"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
	"prodgate/envdetect/view"
)

// project reads the files at and below the working folder. A file's name can mark production, but
// clears nothing that it does not own: the accident is a staging file that names a production server.
func (d *Draft) project() {
	for _, backend := range terraform.Backends(d.Scene, d.View.Dir()) {
		d.backend(backend.Address, d.View.Short(backend.Dir))
	}
	d.eachFile(func(v view.View, name string) {
		switch path := d.View.Short(v.Abs(name)); {
		case isBackendFile(path):
			d.backendFile(v, name)
		case strings.HasPrefix(name, "Pulumi.") && strings.Count(name, ".") == 2:
			d.pulumiStack(v, name)
		case isInventory(path):
			d.inventory(v.Abs(name))
		case strings.HasPrefix(name, "fly.") && hasExtension(name, ".toml"):
			app, _ := flyFormat.Load(v, name)
			d.find(target.App, app.App).weigh(path, onlyProduction(name))
		}
	})
	d.deployments()
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, filepath.Ext(name))
}

// foreignFolders hold what is not the project's own configuration.
var foreignFolders = []string{"node_modules", "vendor", "venv", "test", "tests", "examples"}

// eachFile visits the project's files, nearest folders first, and the hosts in their .env files.
func (d *Draft) eachFile(visit func(folder view.View, name string)) {
	const maxFolders = 2000
	for queue, i := []string{d.View.Dir()}, 0; i < min(len(queue), maxFolders) && d.Context.Err() == nil; i++ {
		v := d.View.Chdir(queue[i])
		entries, _ := v.ReadDir(".")
		hasVariables := false
		for _, entry := range entries {
			switch name := entry.Name(); {
			case !entry.IsDir():
				hasVariables = hasVariables || strings.Contains(name, ".env")
				visit(v, name)
			case !strings.HasPrefix(name, ".") && !slices.Contains(foreignFolders, name):
				queue = append(queue, v.Abs(name))
			}
		}
		if hasVariables {
			d.databases(v)
		}
	}
}

// backend clears a state only if the folder or the file that names it is itself called after an environment.
func (d *Draft) backend(address, source string) {
	says := onlyProduction(source)
	for part := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == '/' || r == '.' || r == '\\' }) {
		if says == silent && !filepath.IsAbs(source) && len(target.Words(part)) == 1 && weighName(part+".") == clears {
			says = clears
		}
	}
	p := d.find(target.TerraformBackend, address)
	if p != nil && says == silent && len(p.Names) > 0 { // one state for several folders
		says = doubts
	}
	p.weigh(source, says)
}

func isBackendFile(path string) bool {
	named := strings.Contains(strings.ToLower(path), "backend")
	return hasExtension(path, ".tfbackend") || named && hasExtension(path, ".hcl", ".tfvars", ".conf")
}

// backendFile reads a file for -backend-config with the nearest module above it.
func (d *Draft) backendFile(v view.View, name string) {
	file := v.Abs(name)
	for ; !terraform.IsModule(v); v = v.Chdir("..") {
		if v.Dir() == d.View.Dir() {
			return
		}
	}
	t, _ := terraform.Locate(d.In(terraform.WithInit(v, []string{file})), terraform.Run{Tofu: true})
	for _, spot := range append(t.Also, t) {
		for _, clue := range spot.Clues {
			if clue.Kind == target.TerraformBackend {
				d.backend(clue.Value, d.View.Short(file))
			}
		}
	}
}

func isInventory(path string) bool {
	path = "/" + filepath.ToSlash(path)
	named := strings.Contains(path, "/inventor") || strings.HasPrefix(filepath.Base(path), "hosts")
	holdsOther := strings.Contains(path, "_vars/") || strings.Contains(path, "/roles/")
	return named && !holdsOther && hasExtension(path, "", ".ini", ".yml", ".yaml")
}

// inventory proposes the hosts that Ansible's groups and files mark as production, so that ssh knows them too.
func (d *Draft) inventory(file string) {
	for _, host := range ansible.Open(d.Scene, ansible.Command{Inventories: []string{file}}).Hosts() {
		at := slices.IndexFunc(host.Target.Clues, func(clue target.Clue) bool { return clue.Kind == target.Host })
		if place := d.Place(host.Target); at >= 0 && place.Tier == target.Production {
			address, source := host.Target.Clues[at].Value, d.View.Short(file)
			if host.Name != address {
				source = host.Name + " in " + source
			}
			d.find(target.Host, address).weigh(source, marksProduction)
		}
	}
}

var (
	flyFormat    = view.Decoded[struct{ App string }](toml.Unmarshal)
	pulumiFormat = view.Decoded[struct{ Config map[string]any }](yaml.Unmarshal)
)

// pulumiStack takes from a production stack the accounts that it is tied to. Its name alone says no more in a map than outside.
func (d *Draft) pulumiStack(v view.View, name string) {
	stack, _ := pulumiFormat.Load(v, name)
	source, says := d.View.Short(v.Abs(name)), onlyProduction(name)
	if stackName := strings.Split(name, ".")[1]; target.TierOfName(stackName) != target.NonProduction {
		d.find(target.App, stackName).weigh(source, says)
	}
	for key, kind := range map[string]target.Kind{
		"aws:allowedAccountIds":       target.AWSAccount,
		"gcp:project":                 target.GCPProject,
		"azure-native:subscriptionId": target.AzureSubscription,
	} {
		values, isList := stack.Config[key].([]any)
		if !isList {
			values = []any{stack.Config[key]}
		}
		for _, value := range values {
			if text, _ := value.(string); text != "" {
				d.find(kind, text).weigh(source, says)
			}
		}
	}
}

// deployments proposes the branches that the repository deploys to production, and the apps that it has as remotes.
func (d *Draft) deployments() {
	repo := git.Find(d.View)
	if repo == nil {
		return
	}
	const mostBranches = 200
	branches := slices.Concat([]string{repo.DefaultBranch("origin")}, repo.Refs(git.Heads), repo.Refs(git.Remotes+"origin/"))
	for _, branch := range branches[:min(len(branches), mostBranches)] {
		if d.Context.Err() != nil {
			return
		}
		place := d.Place(pipeline.Target(d.Scene, pipeline.Push{Kind: target.GitBranch, Name: branch}))
		if place.Tier == target.Production && branch != "HEAD" {
			d.find(target.GitBranch, branch).weigh(place.Evidence[0].Source, marksProduction)
		}
	}
	for _, remote := range []string{"heroku", "production", "prod", "staging"} {
		address := envdetect.SplitURL(repo.Config().RemoteURL(remote), "https")
		if strings.HasSuffix(address.Host, "heroku.com") {
			d.find(target.App, strings.TrimSuffix(filepath.Base(address.Path), ".git")).mark("the remote " + remote)
		}
	}
}
