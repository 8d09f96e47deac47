package general

import (
	"maps"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/database"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A locator finds the target behind an identity that the line hands a program.
type locator func(envdetect.Scene) target.Target

// Exported follows the variables that the line exports and that may say where a program lands,
// so that each program costs only what has changed since the one before.
type Exported struct {
	seen   view.View
	byName map[string]mention
}

func (e *Exported) in(v view.View) []mention {
	for name, value := range v.HandedSince(e.seen) {
		delete(e.byName, name)
		m := mentionInVariable(envdetect.Setting{Value: value, Source: name})
		if choices := v.Choices(name); m.locate == nil && choices != nil {
			m = mention{identity, anyIdentityIn(name, choices)}
		}
		if m.locate == nil {
			continue
		} else if e.byName == nil {
			e.byName = map[string]mention{}
		}
		e.byName[name] = m
	}
	e.seen = v
	if len(e.byName) == 0 {
		return nil
	}
	var handed []mention
	for _, name := range slices.Sorted(maps.Keys(e.byName)) {
		handed = append(handed, e.byName[name])
	}
	return handed
}

// anyIdentityIn covers each value that branches gave a variable.
func anyIdentityIn(name string, values []string) locator {
	return func(s envdetect.Scene) target.Target {
		var all []target.Target
		for _, value := range values {
			if locate := identityIn(envdetect.Setting{Value: value, Source: name}); locate != nil {
				all = append(all, locate(s.In(s.View.Setenv(name, value))))
			}
		}
		return target.All(all...)
	}
}

// identityIn returns the identity that a variable or a flag holds, or nil.
func identityIn(setting envdetect.Setting) locator {
	value, name := setting.Value, strings.ToUpper(strings.ReplaceAll(strings.TrimLeft(setting.Source, "-"), "-", "_"))
	isFlag := strings.HasPrefix(setting.Source, "-")
	named := func(names ...string) bool { return slices.Contains(names, name) }
	switch {
	case value == "" || value == view.Unknown || len(value) > 2048:
	case database.IsConnectionString(value):
		return func(s envdetect.Scene) target.Target { return database.Target(s, value, setting.Source) }
	case strings.Contains(value, "://") && !strings.ContainsAny(value, " \n"):
		return func(s envdetect.Scene) target.Target {
			switch scheme, rest, _ := strings.Cut(value, "://"); scheme[strings.IndexByte(scheme, '+')+1:] {
			case "s3", "gs":
				return mapped(s, target.Resource, rest, setting.Source)
			case "ssh", "scp", "sftp":
				return ssh.Target(s, "ssh://"+rest)
			}
			return s.URL(setting)
		}
	case !isFlag && named("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_VAULT", "AWS_ROLE_ARN"):
		return func(s envdetect.Scene) target.Target { return aws.Target(s, aws.Query{}) }
	case strings.HasSuffix(name, "PROFILE"), isFlag && name == "P" && lexicon.IsPlain(value):
		return func(s envdetect.Scene) target.Target { return awsProfile(s, setting) }
	case named("KUBECONFIG"):
		return func(s envdetect.Scene) target.Target {
			return kube.Target(s.In(s.View.Setenv(name, value)), kube.Settings{})
		}
	case strings.HasSuffix(name, "CONTEXT"):
		return func(s envdetect.Scene) target.Target {
			if !slices.ContainsFunc(kube.Contexts(s.View), func(c kube.Context) bool { return c.Name == value }) {
				return mapped(s, target.KubeContext, value, setting.Source)
			}
			return kube.Target(s, kube.Settings{Context: setting})
		}
	case named("PGHOST", "PGHOSTADDR", "PGSERVICE", "PGPORT", "PGDATABASE"):
		return func(s envdetect.Scene) target.Target { return database.Target(s, "postgres://", name) }
	case named("CLOUDSDK_CORE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GOOGLE_PROJECT", "GCLOUD_PROJECT", "GCP_PROJECT"):
		return func(envdetect.Scene) target.Target { return target.Of(target.GCPProject, value, setting.Source) }
	case named("PROJECT", "PROJECT_ID"):
		return func(s envdetect.Scene) target.Target { return mapped(s, target.GCPProject, value, setting.Source) }
	case strings.HasSuffix(name, "SUBSCRIPTION") || strings.HasSuffix(name, "SUBSCRIPTION_ID"):
		return func(s envdetect.Scene) target.Target {
			return mapped(s, target.AzureSubscription, value, setting.Source)
		}
	case strings.HasSuffix(name, "HOST") || named("H", "HOSTNAME", "SERVER", "ADDR", "ADDRESS", "ENDPOINT", "BROKER", "BROKERS"):
		return func(s envdetect.Scene) target.Target {
			host, port := target.SplitAddress(value, "")
			if alias := ssh.Resolve(s.View, host, ssh.Options{}); !strings.Contains(host, ".") && isRenamed(alias) {
				return alias.Target(s)
			}
			return s.Host(host, port, setting.Source)
		}
	case named("DATABASE", "DB", "DBNAME", "DB_NAME", "DB_DATABASE", "DATABASE_NAME"):
		return func(s envdetect.Scene) target.Target { return mapped(s, target.Database, value, setting.Source) }
	}
	return nil
}

// mapped returns a target that is production only if the map says so, whatever its name.
func mapped(s envdetect.Scene, kind target.Kind, value, source string) target.Target {
	if _, ok := s.Map.Match(target.Clue{Kind: kind, Value: value}); !ok {
		return target.Target{}
	}
	return target.Of(kind, value, source)
}

// awsProfile goes by a profile's account, never its name: a build's --profile production is another thing.
func awsProfile(s envdetect.Scene, profile envdetect.Setting) target.Target {
	t := aws.Target(s, aws.Query{Profile: profile})
	if len(t.Clues) > 0 && t.Clues[0].Kind != target.AWSAccount {
		return mapped(s, target.AWSProfile, profile.Value, profile.Source)
	}
	return t
}

func isRenamed(h ssh.Host) bool { return !strings.EqualFold(h.Name, h.Alias) || len(h.Jumps) > 0 }

// sshAlias returns the host that a word stands for in the SSH configuration.
// A block that renames every word says nothing of this one.
func sshAlias(s envdetect.Scene, word string) target.Target {
	alias := ssh.Resolve(s.View, word, ssh.Options{})
	if !isRenamed(alias) {
		return target.Target{}
	}
	const stranger = "no-such-host"
	other := ssh.Resolve(s.View, stranger, ssh.Options{})
	if strings.ReplaceAll(other.Name, stranger, strings.ToLower(alias.Alias)) == alias.Name && slices.Equal(other.Jumps, alias.Jumps) {
		return target.Target{}
	}
	return alias.Target(s)
}
