package aws

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/config"

	"prodgate/envdetect/inifile"
	"prodgate/envdetect/view"
)

// The keys of a profile that say who it is.
const (
	keyID        = "aws_access_key_id"
	keySecret    = "aws_secret_access_key"
	keyToken     = "aws_session_token"
	keyRole      = "role_arn"
	keySSO       = "sso_account_id"
	keyLogin     = "login_session"
	keyProcess   = "credential_process"
	keyTokenFile = "web_identity_token_file"
)

type settings = map[string]string

// A sharedFile is a config or a credentials file.
type sharedFile struct {
	profiles, services map[string]settings
	partlyUnknown      bool
	// bySDK keeps what the SDK's loader made of this config file: profile name → sdkReading.
	bySDK sync.Map
	index atomic.Pointer[accountIndex]
}

var (
	configFormat      = sharedFormat(true)
	credentialsFormat = sharedFormat(false)
	noFile            = &sharedFile{}
)

func parseShared(text string, isConfig bool) (*sharedFile, error) {
	sections, err := inifile.Parse(text)
	file := &sharedFile{profiles: map[string]settings{}, services: map[string]settings{}, partlyUnknown: !view.Known(text)}
	for _, section := range sections {
		kind, name, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(section.Name, "\t", " ")), " ")
		name = strings.Trim(name, ` "'`)
		switch {
		case !isConfig || section.Name == "default":
			file.profiles[section.Name] = section.Values
		case kind == "profile":
			file.profiles[name] = section.Values
		case kind == "services":
			file.services[name] = section.Values
		}
	}
	return file, err
}

// files are the two shared files, as one client in one view finds them.
type files struct {
	view                        view.View
	client                      Client
	config, credentials         *sharedFile
	configPath, credentialsPath string
	// doubt says why a file that may matter was not read.
	doubt string
}

func loadFiles(v view.View, client Client) *files {
	f := &files{view: v, client: client}
	f.config, f.configPath = f.load(&configFormat, "AWS_CONFIG_FILE", "config")
	f.credentials, f.credentialsPath = f.load(&credentialsFormat, "AWS_SHARED_CREDENTIALS_FILE", "credentials")
	return f
}

func (f *files) load(format *view.Format[*sharedFile], variable, name string) (*sharedFile, string) {
	path := f.view.Getenv(variable)
	if path == "" {
		path = f.view.Home(".aws", name)
	} else if f.client == CLI {
		path = f.view.ExpandHome(path)
	}
	path = f.view.Abs(path)
	file, err := format.Load(f.view, path)
	switch {
	case err == nil && file.partlyUnknown:
		f.doubt = "this line changes " + f.view.Short(path) + " in a way that cannot be worked out"
	case err == nil:
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, view.ErrNotRegular), f.view.Remote() != nil:
		file = noFile // the tools, too, skip /dev/null and the like
	default:
		file, f.doubt = noFile, "the AWS "+name+" file cannot be read ("+err.Error()+")"
	}
	return file, path
}

// names returns the sorted names of the profiles.
func (f *files) names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.config.profiles)), maps.Keys(f.credentials.profiles))
	slices.Sort(names)
	return slices.Compact(names)
}

type accountIndex struct {
	config, credentials *sharedFile
	names               map[string][]string
}

// byAccount returns the profiles' names by the account that the files give; those
// with static keys are under "". The view must be one that no line has changed.
func (f *files) byAccount() map[string][]string {
	keeper := f.config
	if keeper == noFile {
		keeper = f.credentials
	}
	if kept := keeper.index.Load(); kept != nil && kept.config == f.config && kept.credentials == f.credentials {
		return kept.names
	}
	names := map[string][]string{}
	for _, name := range f.names() {
		if id := f.fromProfile(f.profile(name), 0); id.account != "" || id.keys.ID != "" {
			names[id.account] = append(names[id.account], name)
		}
	}
	keeper.index.Store(&accountIndex{f.config, f.credentials, names})
	return names
}

// A profile is one name's sections in both files, under what the line has set.
type profile struct {
	name                        string
	edited, credentials, config settings
}

func (p profile) get(key string) string {
	if value, ok := p.edited[key]; ok {
		return value
	}
	return cmp.Or(p.credentials[key], p.config[key])
}

var editFact = view.Fact[*settings]{Name: "aws settings of a profile", Merge: func(a, b *settings) *settings {
	first, second := *cmp.Or(a, &settings{}), *cmp.Or(b, &settings{})
	either := settings{}
	maps.Copy(either, first)
	maps.Copy(either, second)
	for key := range either {
		if first[key] != second[key] {
			either[key] = view.Unknown
		}
	}
	return &either
}}

// WithSetting returns v once `aws configure set` has given a profile's key a value.
func WithSetting(v view.View, name, key, value string) view.View {
	edited := settings{}
	if earlier, ok := editFact.Get(v, name); ok {
		edited = maps.Clone(*earlier)
	}
	edited[key] = value
	return editFact.Set(v, name, &edited)
}

func (f *files) profile(name string) profile {
	p := profile{name: name, credentials: f.credentials.profiles[name], config: f.config.profiles[name]}
	if edited, ok := editFact.Get(f.view, name); ok {
		p.edited = *edited
	}
	if f.client == GoSDK && (p.config != nil || p.credentials != nil) {
		if read := f.readBySDK(name); read != nil {
			p.credentials = read
		}
	}
	return p
}

type sdkReading struct {
	credentials *sharedFile
	values      settings
}

// readBySDK returns a profile as Go programs read it, which differs from the CLI
// in how sections merge. The loader takes only paths, so it gets nil for a file
// that the line wrote; and nil for a profile that it refuses.
func (f *files) readBySDK(name string) settings {
	if kept, ok := f.config.bySDK.Load(name); ok && kept.(sdkReading).credentials == f.credentials {
		return kept.(sdkReading).values
	}
	configFiles, vetted := f.vetted(f.config, f.configPath)
	credentialsFiles, alsoVetted := f.vetted(f.credentials, f.credentialsPath)
	if !vetted || !alsoVetted {
		return nil
	}
	var values settings
	shared, err := config.LoadSharedConfigProfile(context.Background(), name, func(o *config.LoadSharedConfigOptions) {
		o.ConfigFiles, o.CredentialsFiles = configFiles, credentialsFiles
	})
	if err == nil {
		values = settings{
			keyID: shared.Credentials.AccessKeyID, keySecret: shared.Credentials.SecretAccessKey, keyToken: shared.Credentials.SessionToken,
			keyRole: shared.RoleARN, keySSO: shared.SSOAccountID, keyLogin: shared.LoginSession, keyProcess: shared.CredentialProcess,
			"endpoint_url": shared.BaseEndpoint, "services": shared.ServicesSectionName,
		}
	}
	if f.config != noFile {
		f.config.bySDK.Store(name, sdkReading{f.credentials, values})
	}
	return values
}

// vetted returns the paths to hand the SDK for a file that the view has read.
func (f *files) vetted(file *sharedFile, path string) ([]string, bool) {
	if file == noFile {
		return []string{}, true // nil would mean the daemon's own files
	}
	info, err := f.view.Stat(path)
	return []string{info.OnDisk}, err == nil && info.OnDisk != ""
}

func sharedFormat(isConfig bool) view.Format[*sharedFile] {
	return view.Format[*sharedFile]{Describes: true, Parse: func(_, text string) (*sharedFile, error) { return parseShared(text, isConfig) }}
}
