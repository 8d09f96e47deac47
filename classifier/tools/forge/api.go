package forge

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// An apiCall is a request that changes something in one repository.
type apiCall struct {
	*tool.Call
	method string
	// route is the path below the repository, without its first slash.
	route  string
	fields fields
}

func callAPI(c *tool.Call) {
	a := apiCall{Call: c, method: "GET", fields: fields{}}
	if c.Has("-f", "--raw-field", "-F", "--field", "--input") {
		a.method = "POST"
	}
	a.method = strings.ToUpper(cmp.Or(c.Value("-X", "--method"), a.method))
	if a.method == "GET" || a.method == "HEAD" {
		c.Report(tool.Read, "")
		return
	}
	path, query, _ := strings.Cut(c.Object(0), "?")
	a.fields.add("=", append(strings.Split(query, "&"), c.Values("-f", "--raw-field", "-F", "--field")...)...)
	if c.Has("--input") {
		a.fields.addJSON(c.Input(c.Value("--input")))
	}
	segments := strings.Split(strings.Trim(path, "/"), "/")
	start := slices.IndexFunc(segments, func(segment string) bool { return segment == "repos" || segment == "projects" && c.Name == "glab" })
	switch {
	case segments[len(segments)-1] == "graphql":
		a.graphQL()
	case start >= 0 && start+1 < len(segments):
		// GitHub names a repository in two segments, unless one variable holds both.
		if start += 2; c.Name != "glab" && start < len(segments) && (view.Known(segments[start-1]) || !slices.Contains(routeHeads, segments[start])) {
			start++
		}
		a.route, _ = url.PathUnescape(strings.Join(segments[start:], "/"))
		a.inRepository()
	case a.method == "DELETE" && (len(segments) == 2 && (segments[0] == "orgs" || segments[0] == "groups") || !view.Known(segments[0])):
		c.Report(tool.Destructive, "deletes "+path)
	default:
		a.other(path)
	}
}

var routeHeads = strings.Fields("actions branches contents deployments dispatches environments git issues merges pulls releases rulesets")

func (a apiCall) other(path string) {
	change(a.Call, tool.Write, "sends "+a.method+" to "+path, target.Target{})
}

func (a apiCall) field(names ...string) envdetect.Setting {
	for _, name := range names {
		if a.fields[name] != "" {
			return envdetect.Setting{Value: a.fields[name], Source: "the field " + name}
		}
	}
	return envdetect.Setting{}
}

// is reports whether the route has a form such as "pulls/*/merge", and returns what "*" stands for.
func (a apiCall) is(form string) (string, bool) {
	before, after, _ := strings.Cut(form, "*")
	rest, starts := strings.CutPrefix(a.route, before)
	middle, ends := strings.CutSuffix(rest, after)
	return middle, starts && ends && (middle == "" || before != form)
}

func (a apiCall) deletes() bool { return a.method == "DELETE" || !view.Known(a.method) }

// An endpoint judges the routes of some forms, separated by spaces.
type endpoint struct {
	forms string
	judge func(name string)
}

func (a apiCall) endpoints() []endpoint {
	return []endpoint{
		{"actions/workflows/*/dispatches", func(name string) { runWorkflow(a.Call, name, a.field("ref"), a.fields) }},
		{"dispatches", func(string) { runWorkflow(a.Call, a.fields["event_type"], envdetect.Setting{}, a.fields) }},
		{"pipeline trigger/pipeline", func(string) { runPipeline(a.Call, a.field("ref"), a.fields) }},
		{"actions/runs/*/pending_deployments", func(string) { a.Report(tool.Write, "answers a deployment's review") }},
		{"deployments", func(string) {
			environment := a.field("environment").Or(envdetect.Setting{Value: "production", Source: "the API's default"})
			change(a.Call, tool.Write, "starts a deployment", target.Of(target.Stage, environment.Value, environment.Source))
		}},
		{"environments/*", func(rest string) {
			name, setting, _ := strings.Cut(rest, "/")
			impact, does := tool.Write, "changes the environment"
			if a.deletes() && setting == "" {
				impact, does = tool.Destructive, "deletes, with its secrets and protection, the environment"
			}
			change(a.Call, impact, tool.Phrase(does, name), target.Of(target.Stage, name, ""))
		}},
		{"branches/*/protection branches/*/protection/enforce_admins protected_branches/*", func(branch string) {
			if a.deletes() {
				ruinBranch(a.Call, "removes the protection of the branch", branch)
			} else {
				changeBranch(a.Call, "changes the protection of the branch", envdetect.Setting{Value: branch})
			}
		}},
		{"git/refs/heads/* repository/branches/*", func(branch string) {
			if a.deletes() || a.fields["force"] == "true" {
				ruinBranch(a.Call, "deletes or rewrites the branch", branch)
			} else {
				changeBranch(a.Call, "moves the branch", envdetect.Setting{Value: branch})
			}
		}},
		{"git/refs/tags/* repository/tags/*", func(tag string) { changeTag(a.Call, "changes the tag", tag) }},
		{"git/refs releases repository/tags", func(string) {
			changeTag(a.Call, "creates the tag", strings.TrimPrefix(a.field("tag_name", "ref").Value, "refs/tags/"))
		}},
		{"pulls/*/merge merge_requests/*/merge", func(string) { merge(a.Call) }},
		{"merges merge-upstream contents/* repository/commits repository/files/*", func(string) {
			changeBranch(a.Call, "commits to the branch", a.field("base", "branch").Or(defaultBranch(a.Call)))
		}},
	}
}

func (a apiCall) inRepository() {
	for _, endpoint := range a.endpoints() {
		for form := range strings.FieldsSeq(endpoint.forms) {
			if name, ok := a.is(form); ok {
				endpoint.judge(name)
				return
			}
		}
	}
	switch {
	case a.route == "" && a.deletes():
		a.Report(tool.Destructive, "deletes the repository "+a.Object(0))
	case a.route == "transfer", strings.HasPrefix(a.route, "rulesets/") && a.deletes(),
		a.route == "" && a.field("private", "visibility", "archived", "default_branch", "name").Value != "":
		a.Report(tool.Write, "changes how the repository is named, seen or protected")
	default:
		a.other(a.Object(0))
	}
}

var graveMutations = strings.Fields(`deleteRef updateRef updateRefs deleteBranchProtectionRule deleteRepositoryRuleset deleteEnvironment
	archiveRepository createDeployment approveDeployments`)

func (a apiCall) graphQL() {
	document := a.fields["query"]
	if file, ok := strings.CutPrefix(document, "@"); ok {
		document = a.Input(file)
	}
	mutations, readable := request.Mutations(document)
	for _, mutation := range mutations {
		switch {
		case slices.Contains(graveMutations, mutation):
			a.Report(tool.Write, "sends the mutation "+mutation)
		case mutation == "mergePullRequest":
			merge(a.Call)
		}
	}
	if readable && len(mutations) == 0 {
		a.Report(tool.Read, "")
	} else {
		a.other("the GraphQL API")
	}
}
