package classifier

import (
	"maps"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/database"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A locator finds the target behind an identity that the line hands a program.
type locator func(envdetect.Scene) target.Target

// exportedIdentities follows the identities among the variables that the line
// exports, so that each program costs only what has changed since the one before.
type exportedIdentities struct {
	seen   view.View
	byName map[string]locator
}

func (e *exportedIdentities) in(v view.View) []locator {
	for name, value := range v.HandedSince(e.seen) {
		delete(e.byName, name)
		if locate := identityIn(envdetect.Setting{Value: value, Source: name}); locate != nil {
			e.byName[name] = locate
		} else if choices := v.Choices(name); choices != nil {
			e.byName[name] = anyIdentityIn(name, choices)
		}
	}
	e.seen = v
	if len(e.byName) == 0 {
		return nil
	}
	var handed []locator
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

// identitiesIn returns the identities in a program's arguments.
func identitiesIn(args []string) []locator {
	var handed []locator
	for i, arg := range args[1:] {
		setting := envdetect.Setting{Value: arg, Source: "an argument"}
		if name, value, ok := strings.Cut(arg, "="); ok && !strings.ContainsAny(name, ":/ ") && !strings.Contains(value, " ") {
			setting = envdetect.Setting{Value: value, Source: name}
		} else if before := args[i]; strings.HasPrefix(before, "-") && !strings.Contains(before, "=") {
			setting.Source = before
		}
		if locate := identityIn(setting); locate != nil {
			handed = append(handed, locate)
		}
	}
	return handed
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
			if scheme, rest, _ := strings.Cut(value, "://"); scheme == "s3" || scheme == "gs" {
				return mapped(s, target.Resource, rest, setting.Source)
			}
			return s.URL(setting)
		}
	case !isFlag && named("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_ACCESS_KEY_ID", "AWS_VAULT", "AWS_ROLE_ARN"):
		return func(s envdetect.Scene) target.Target { return aws.Target(s, aws.Query{}) }
	case isFlag && named("PROFILE", "AWS_PROFILE"):
		return func(s envdetect.Scene) target.Target { return awsProfile(s, setting) }
	case named("KUBECONFIG"):
		return func(s envdetect.Scene) target.Target {
			return kube.Target(s.In(s.View.Setenv(name, value)), kube.Settings{})
		}
	case named("CONTEXT", "KUBE_CONTEXT", "KUBECONTEXT", "HELM_KUBECONTEXT", "K8S_CONTEXT", "KUBECTL_CONTEXT"):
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
			return s.Host(host, port, setting.Source)
		}
	case named("DATABASE", "DB", "DBNAME", "DB_NAME", "DB_DATABASE", "DATABASE_NAME"):
		return func(s envdetect.Scene) target.Target { return mapped(s, target.Database, value, setting.Source) }
	case strings.Count(value, ".") >= 2 && !strings.ContainsAny(value, "/ \n"):
		// Only the map can tell a bare host from a file such as app.prod.yaml.
		return func(s envdetect.Scene) target.Target {
			host, _ := target.SplitAddress(value, "")
			return mapped(s, target.Host, strings.ToLower(host), setting.Source)
		}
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
