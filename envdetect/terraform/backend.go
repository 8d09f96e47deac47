package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// A backend is where the state is kept. Its type is empty for the default, a local file.
type backend struct {
	kind     string
	settings Attributes
	source   string
}

// recordFormat reads what init wrote of the backend, its -backend-config included.
var recordFormat = view.Format[backend]{Describes: true, Parse: func(_, text string) (backend, error) {
	var record struct {
		Backend struct {
			Type   string
			Config map[string]any
		}
	}
	if json.Unmarshal([]byte(text), &record) != nil {
		return backend{}, errors.New("it is not valid JSON")
	}
	return backend{kind: record.Backend.Type, settings: attributesOf(record.Backend.Config)}, nil
}}

// These record what earlier commands did to a data folder.
var (
	workspaceFact = view.TextFact("terraform workspace")
	initFact      = view.TextFact("terraform backend settings")
)

func dataDir(v view.View) string { return v.Abs(cmp.Or(v.Getenv("TF_DATA_DIR"), ".terraform")) }

// WithWorkspace returns v once a workspace has been selected in its working folder.
func WithWorkspace(v view.View, name string) view.View {
	return workspaceFact.Set(v, dataDir(v), name)
}

// WithInit returns v once init has configured the backend afresh, from its block
// and the values of -backend-config.
func WithInit(v view.View, backendConfig []string) view.View {
	return initFact.Set(v, dataDir(v), strings.Join(backendConfig, "\x00"))
}

// Workspace returns the workspace of the working folder.
func Workspace(v view.View) envdetect.Setting {
	if name := v.Getenv("TF_WORKSPACE"); name != "" {
		return envdetect.Setting{Value: name, Source: "TF_WORKSPACE"}
	}
	if name, ok := workspaceFact.Get(v, dataDir(v)); ok {
		return envdetect.Setting{Value: name, Source: "selected by this command"}
	}
	file := filepath.Join(dataDir(v), "environment")
	if text, _ := v.ReadFile(file); strings.TrimSpace(text) != "" {
		return envdetect.Setting{Value: strings.TrimSpace(text), Source: v.Short(file)}
	}
	return envdetect.Setting{Value: defaultWorkspace}
}

const (
	defaultWorkspace = "default"
	// typedBackend is the source of a backend that this line's init configured.
	typedBackend = "-backend-config"
)

// findBackend trusts init's record, as Terraform stops if the block no longer fits it.
func (r *root) findBackend() backend {
	given, initialised := initFact.Get(r.View, dataDir(r.View))
	if !initialised {
		file := filepath.Join(dataDir(r.View), "terraform.tfstate")
		record, err := recordFormat.Load(r.View, file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, view.ErrUnseen) {
			r.doubt(unreadable(r.View, file, err))
		}
		if record.kind != "" {
			record.source = "given to init"
			return record
		}
	}
	b := backend{r.module.backendType, r.scope.attributes(r.module.backend), "its block"}
	for config := range strings.SplitSeq(given, "\x00") {
		key, value, isPair := strings.Cut(config, "=")
		switch {
		case config == "":
			continue
		case isPair:
			b.settings[key] = value
		default:
			assignments, err := assignmentsFormat.Load(r.View, config)
			if err != nil {
				r.doubt(unreadable(r.View, config, err))
			}
			maps.Copy(b.settings, constants().attributes(assignments))
			r.sources = append([]Source{{Text: config, IsFile: true}}, r.sources...)
		}
		b.source = typedBackend
	}
	return b
}

func (b backend) isLocal() bool { return b.kind == "" || b.kind == "local" }

// runsRemotely reports that runs use the credentials of a service, not the caller's.
func (b backend) runsRemotely() bool { return b.kind == "cloud" || b.kind == "remote" }

// address returns the state of a workspace, written as a map lists it, or "" if the
// settings do not say.
func (b backend) address(v view.View, workspace string) string {
	s, named := b.settings, workspace != defaultWorkspace
	at := func(scheme, holder string, parts ...string) string {
		if holder == "" {
			return ""
		}
		return scheme + "://" + path.Join(append([]string{holder}, parts...)...)
	}
	switch b.kind {
	case view.Unknown:
		return view.Unknown
	case "s3":
		if named {
			return at("s3", s["bucket"], cmp.Or(s["workspace_key_prefix"], "env:"), workspace, s["key"])
		}
		return at("s3", s["bucket"], s["key"])
	case "gcs":
		return at("gs", s["bucket"], s["prefix"], workspace+".tfstate")
	case "azurerm":
		if named {
			return at("azurerm", s["storage_account_name"], s["container_name"], s["key"]+"env:"+workspace)
		}
		return at("azurerm", s["storage_account_name"], s["container_name"], s["key"])
	case "oss", "cos":
		return at(b.kind, s["bucket"], s["prefix"], s["key"])
	case "consul":
		return at("consul", s["path"])
	case "kubernetes":
		return at("kubernetes", cmp.Or(s["namespace"], "default"), "tfstate-"+workspace+"-"+s["secret_suffix"])
	case "http":
		return withoutCredentials(cmp.Or(s["address"], v.Getenv("TF_HTTP_ADDRESS")))
	case "pg":
		if server := withoutCredentials(cmp.Or(s["conn_str"], v.Getenv("PG_CONN_STR"))); server != "" {
			return server + "/" + cmp.Or(s["schema_name"], "terraform_remote_state")
		}
	case "cloud", "remote":
		host := cmp.Or(s["hostname"], v.Getenv("TF_CLOUD_HOSTNAME"), "app.terraform.io")
		return path.Join(host, cmp.Or(s["organization"], v.Getenv("TF_CLOUD_ORGANIZATION")), workspace)
	}
	return ""
}

func withoutCredentials(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

// remoteWorkspace returns the name that a service has for the selected workspace.
func (b backend) remoteWorkspace(selected envdetect.Setting) envdetect.Setting {
	if name := b.settings.get("workspaces.name"); name != "" {
		return envdetect.Setting{Value: name, Source: "the " + b.kind + " block"}
	}
	selected.Value = b.settings["workspaces.prefix"] + selected.Value
	return selected
}

// stateFile returns the file of a local backend.
func (b backend) stateFile(workspace string) string {
	if workspace != defaultWorkspace {
		return filepath.Join(cmp.Or(b.settings["workspace_dir"], "terraform.tfstate.d"), workspace, "terraform.tfstate")
	}
	return cmp.Or(b.settings["path"], "terraform.tfstate")
}
