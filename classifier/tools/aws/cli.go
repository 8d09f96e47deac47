package aws

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var cli = &tool.Tool{
	Names: "aws awsv2 awslocal",
	About: "The account behind --profile, keys in the environment or AWS_PROFILE, unless the endpoint is local; " +
		"and the accounts in ARNs. Every operation of every service.",
	Flags:    tool.Flags{Raw: true},
	Target:   func(c *tool.Call) target.Target { return awsenv.Target(c.Scene(), query(c)) },
	Status:   "aws",
	Judge:    judge,
	Examples: examples,
}

func query(c *tool.Call) awsenv.Query {
	service, _, _ := strings.Cut(c.Verb, " ")
	service = cmp.Or(map[string]string{"s3": "s3api", "ddb": "dynamodb"}[service], service)
	q := awsenv.Query{Profile: c.Setting("--profile"), Endpoint: c.Setting("--endpoint-url")}
	q.Service, _ = lookUp(service)
	if c.Name == "awslocal" {
		q.Endpoint = q.Endpoint.Or(c.Setting("$AWS_ENDPOINT_URL")).Or(envdetect.Setting{Value: "http://localhost:4566", Source: "awslocal"})
	}
	return q
}

func judge(c *tool.Call) {
	args := takeGlobals(c, c.Operands)
	if runAlias(c, args) {
		return
	}
	r := &request{Call: c}
	r.service, args = takeWord(args)
	r.operation, args = takeWord(args)
	r.parse(args)
	c.Verb = strings.TrimSpace(r.service + " " + r.operation)
	wantsHelp := r.service == "help" || r.operation == "help" || slices.Equal(r.positionals, []string{"help"}) ||
		slices.Contains(args, "--help")
	if wantsHelp || r.operation == "" && view.Known(r.service) || slices.ContainsFunc(r.parameters, wantsSkeleton) {
		c.Report(tool.Read, "stays on this machine")
	} else if !r.judgeCustom(args) {
		r.judgeOperation()
	}
}

// takeWord removes the first argument that is no option: the CLI finds its command so, even after the operation's switches.
func takeWord(args []string) (word string, rest []string) {
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "--") })
	if at < 0 {
		return "", args
	}
	word = args[at]
	return word, slices.Delete(args, at, at+1)
}

func wantsSkeleton(p parameter) bool { return strings.HasPrefix(p.key, "generatecli") }

// judgeCustom judges the commands that are the CLI's own and no service's.
func (r *request) judgeCustom(args []string) bool {
	switch {
	case r.service == "s3":
		return judgeS3(r.Call, r.operation, args)
	case r.service == "configure":
		r.configure()
	case r.service == "history", r.Verb == "ddb select", r.Verb == "ecr get-login": // the last is version 1's
		r.Report(tool.Read, "")
	case r.Verb == "ddb put":
		table := r.positionals[:min(1, len(r.positionals))]
		r.Report(tool.Write, tool.Phrase("puts items in", table...), table...)
	default:
		return false
	}
	return true
}

func (r *request) judgeOperation() {
	verb, traits, listed := find(r.service, r.operation)
	if !listed {
		r.ReportUnknownVerb()
		return
	}
	r.Verb, r.traits = verb, strings.Fields(traits)
	r.service, r.operation, _ = strings.Cut(verb, " ")
	r.readInput()
	if r.dryRun() {
		r.Report(tool.Read, "makes a dry run")
		return
	}
	r.writeOutfile()
	if r.judgeInside() {
		return
	}
	impact, does := r.impact()
	switch {
	case impact != tool.Read:
		r.change(impact, does)
	case r.printsSecret():
		names := slices.Concat(r.values("--secret-id"), r.values("--name"))
		r.Emit(effect.Effect{Impact: tool.Read, PrintsSecret: true, Does: tool.Phrase("prints a secret", names...), Resources: names})
	default:
		r.Report(tool.Read, "")
	}
}

func (r *request) dryRun() bool {
	switch r.Verb {
	case "lambda invoke":
		return r.value("--invocation-type") == "DryRun"
	case "opensearch upgrade-domain":
		return r.on("--perform-check-only")
	}
	return slices.Contains(r.traits, "dryrun") && r.on("--dry-run") && strings.HasPrefix(r.parameters[r.position("--dry-run")].key, "dry")
}

// writeOutfile judges the file that a streaming operation writes: the one word that no option takes.
func (r *request) writeOutfile() {
	if !slices.Contains(r.traits, "outfile") {
		return
	}
	strays := r.positionals
	for i, p := range r.parameters {
		if len(p.words) > 1 {
			strays, r.parameters[i].words = p.words[1:], p.words[:1]
		}
	}
	if len(strays) == 1 && strays[0] != "-" && !strings.HasPrefix(strays[0], "/dev/") {
		r.WriteFile(strays[0], view.Unknown)
	}
}

func (r *request) configure() {
	r.Report(tool.Read, "stays on this machine")
	profile := awsenv.SelectedProfile(r.View, r.Setting("--profile")).Value
	switch {
	case r.operation == "set" && len(r.positionals) == 2:
		key := r.positionals[0]
		if parts := strings.Split(key, "."); len(parts) == 3 && parts[0] == "profile" {
			profile, key = parts[1], parts[2]
		} else if len(parts) == 2 && parts[0] == "default" {
			profile, key = "default", parts[1]
		}
		r.View = awsenv.WithSetting(r.View, profile, key, r.positionals[1])
	case r.operation == "get" && len(r.positionals) == 1 && r.positionals[0] == "aws_access_key_id":
		r.Stdout, r.View = awsenv.Issue(r.View, profile)
	case r.operation == "export-credentials":
		key := r.View.Getenv("AWS_ACCESS_KEY_ID")
		if key == "" || r.Has("--profile") {
			key, r.View = awsenv.Issue(r.View, profile)
		}
		r.Stdout = printedKeys(key, r.value("--format"))
	}
}
