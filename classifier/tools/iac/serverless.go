package iac

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var serverless = &tool.Tool{
	Names: "serverless sls osls",
	About: "The stage, and the AWS account of --aws-profile, serverless.yml or the environment.",
	Flags: tool.Flags{Help: "-h", Values: `-s --stage -r --region --aws-profile -c --config -f --function -p --package --path --param
		-d --data -t --timestamp --org --app`},
	Target: serverlessTarget,
	Rules: []tool.Rule{
		{Verbs: "info|logs|metrics|package|print|doctor|create|install|plugin|config|login|logout|generate-event, " +
			"deploy list, *:info|*:logs|*:print|*:package", Impact: tool.Read},
		{Verbs: "offline, invoke local", Then: provider.RunsFunctions},
		{Verbs: "deploy|dev|*:deploy", Impact: tool.Write, MayDestroy: true, Does: "deploys the service"},
		{Verbs: "invoke|rollback|test", Impact: tool.Write},
		{Verbs: "remove|*:remove", Impact: tool.Destructive, Does: "deletes the service's stack"},
	},
	Examples: tool.Examples{
		Read:    []string{"sls deploy list -s prod"},
		Allow:   []string{"sls offline start"},
		NonProd: []string{"sls remove", "sls deploy function -f prod-report"},
		Write: []string{
			"sls invoke -f resize -s production", "sls invoke local -f resize -s prod", "serverless deploy --aws-profile oncall",
		},
		Destructive: []string{"sls remove --stage=prod", "AWS_DEV_PROFILE=oncall sls remove"},
		Unknown:     []string{"sls deploy --stage dev --aws-profile stranger"},
	},
}

// A service is a serverless.yml, as one call sees it.
type service struct {
	settings
	// steps bounds the references that are followed, which may form a cycle.
	steps int
}

func serverlessTarget(c *tool.Call) target.Target {
	s := &service{settings: loadSettings(c, c.Value("-c", "--config"), "serverless.yml", "serverless.yaml", "serverless.json")}
	t := s.unlessUnread(s.target())
	if program := c.View.FirstFile("serverless.ts", "serverless.js"); s.file == "" && program != "" {
		text := c.View.Text(program)
		if strings.Contains(text, "profile:") && !c.Has("--aws-profile") || strings.Contains(text, "stage:") && !c.Has("-s", "--stage") {
			t.Doubt = program + " is a program, and may choose the stage or the profile"
		}
	}
	return t
}

func (s *service) target() target.Target {
	c := s.call
	stage := c.Setting("-s", "--stage").Or(envdetect.Setting{Value: s.stage(), Source: cmp.Or(s.file, "the default stage")})
	if profile := c.Setting("--aws-profile", "$AWS_"+strings.ToUpper(stage.Value)+"_PROFILE"); profile.Value != "" {
		return staged(account(c, profile), stage)
	}
	configured := envdetect.Setting{Value: s.value(s.values, "provider.profile"), Source: s.file}
	t := staged(account(c, configured), stage)
	if configured.Value != "" && c.Setting("$AWS_PROFILE", "$AWS_ACCESS_KEY_ID").Value != "" {
		// In osls the shell's credentials beat the file's. Other builds may rank them otherwise, so both count.
		return target.All(t, staged(account(c, envdetect.Setting{}), stage))
	}
	return t
}

func (s *service) stage() string {
	if stage := s.call.Value("-s", "--stage"); stage != "" {
		return stage
	}
	return cmp.Or(s.value(s.values, "provider.stage"), "dev")
}

// expand fills in each ${source:name, fallback}, innermost first.
func (s *service) expand(text string) string {
	const maxSteps = 64
	for {
		start := strings.LastIndex(text, "${")
		if start < 0 {
			return text
		}
		inside, after, closed := strings.Cut(text[start+2:], "}")
		if s.steps++; !closed || s.steps > maxSteps {
			return view.Unknown
		}
		value := ""
		for alternative := range strings.SplitSeq(inside, ",") {
			if value = s.lookUp(strings.TrimSpace(alternative)); value != "" {
				break
			}
		}
		text = text[:start] + value + after
	}
}

func (s *service) lookUp(reference string) string {
	switch source, name, _ := strings.Cut(reference, ":"); {
	case strings.HasPrefix(reference, "'") || strings.HasPrefix(reference, `"`):
		return strings.Trim(reference, `'"`)
	case reference == "opt:stage":
		return s.call.Value("-s", "--stage")
	case reference == "sls:stage":
		return s.stage()
	case source == "opt":
		return s.call.Value("--" + name)
	case source == "env":
		return s.call.View.Getenv(name)
	case source == "self" && view.Known(name):
		return s.value(s.values, name)
	case strings.HasPrefix(source, "file(") && view.Known(reference):
		file := s.call.View.Chdir(filepath.Dir(s.file)).Abs(strings.Trim(strings.TrimPrefix(source, "file"), `()'"`))
		values, err := yamlSettings.Load(s.call.View, file)
		isData := slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(file))
		if isData && (err == nil || errors.Is(err, fs.ErrNotExist)) {
			return s.value(values, name)
		}
	}
	return view.Unknown
}

// value returns the text at a dotted path. A whole section on the way may be a reference, as in custom: ${file(shared.yml)}.
func (s *service) value(section any, path string) string {
	switch section := section.(type) {
	case nil:
		return ""
	case map[string]any:
		if key, rest, _ := strings.Cut(path, "."); key != "" {
			return s.value(section[key], rest)
		}
	case string:
		if path == "" {
			return s.expand(section)
		} else if whole, isFile := strings.CutSuffix(section, ")}"); isFile {
			return s.expand(whole + "):" + path + "}")
		} else if part, isReference := strings.CutSuffix(section, "}"); isReference {
			return s.expand(part + "." + path + "}")
		}
	}
	return view.Unknown
}
