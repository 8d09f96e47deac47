package forge

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"prodgate/classifier/language/request"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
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
		start += 2
		// GitHub names a repository in two segments, unless one variable holds both.
		if c.Name != "glab" && start < len(segments) && (view.Known(segments[start-1]) || !routeHeads.Has(segments[start])) {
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

const routeHeads lexicon.Set = "actions branches contents deployments dispatches environments git issues merges pulls releases rulesets"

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

func (a apiCall) deletes() bool { return a.method == "DELETE" || !view.Known(a.method) }

func (a apiCall) inRepository() {
	// is reports whether the route has one of some forms such as "pulls/*/merge", and sets name to what "*" stands for.
	var name string
	is := func(forms ...string) bool {
		return slices.ContainsFunc(forms, func(form string) (ends bool) {
			before, after, wild := strings.Cut(form, "*")
			rest, starts := strings.CutPrefix(a.route, before)
			name, ends = strings.CutSuffix(rest, after)
			return starts && ends && (name == "" || wild)
		})
	}
	switch {
	case is("actions/workflows/*/dispatches"):
		runWorkflow(a.Call, name, a.field("ref"), a.fields)
	case is("dispatches"):
		runWorkflow(a.Call, a.fields["event_type"], envdetect.Setting{}, a.fields)
	case is("pipeline", "trigger/pipeline"):
		runPipeline(a.Call, a.field("ref"), a.fields)
	case is("actions/runs/*/pending_deployments"):
		a.Report(tool.Write, "answers a deployment's review")
	case is("deployments"):
		environment := a.field("environment").Or(envdetect.Setting{Value: "production", Source: "the API's default"})
		change(a.Call, tool.Write, "starts a deployment", provider.Stage(environment))
	case is("environments/*"):
		environment, setting, _ := strings.Cut(name, "/")
		impact, does := tool.Write, "changes the environment"
		if a.deletes() && setting == "" {
			impact, does = tool.Destructive, "deletes, with its secrets and protection, the environment"
		}
		change(a.Call, impact, tool.Phrase(does, environment), target.Of(target.Stage, environment, ""))
	case is("branches/*/protection", "branches/*/protection/enforce_admins", "protected_branches/*"):
		if a.deletes() {
			ruinBranch(a.Call, "removes the protection of the branch", name)
		} else {
			changeBranch(a.Call, "changes the protection of the branch", envdetect.Setting{Value: name})
		}
	case is("git/refs/heads/*", "repository/branches/*"):
		if a.deletes() || a.fields["force"] == "true" {
			ruinBranch(a.Call, "deletes or rewrites the branch", name)
		} else {
			changeBranch(a.Call, "moves the branch", envdetect.Setting{Value: name})
		}
	case is("git/refs/tags/*", "repository/tags/*"):
		changeTag(a.Call, "changes the tag", name)
	case is("git/refs", "releases", "repository/tags"):
		changeTag(a.Call, "creates the tag", strings.TrimPrefix(a.field("tag_name", "ref").Value, "refs/tags/"))
	case is("pulls/*/merge", "merge_requests/*/merge"):
		merge(a.Call)
	case is("merges", "merge-upstream", "contents/*", "repository/commits", "repository/files/*"):
		changeBranch(a.Call, "commits to the branch", a.field("base", "branch").Or(defaultBranch(a.Call)))
	case a.route == "" && a.deletes():
		a.Report(tool.Destructive, "deletes the repository "+a.Object(0))
	case a.route == "transfer", strings.HasPrefix(a.route, "rulesets/") && a.deletes(),
		a.route == "" && a.field("private", "visibility", "archived", "default_branch", "name").Value != "":
		a.Report(tool.Write, "changes how the repository is named, seen or protected")
	default:
		a.other(a.Object(0))
	}
}

const graveMutations lexicon.Set = `deleteRef updateRef updateRefs deleteBranchProtectionRule deleteRepositoryRuleset deleteEnvironment
	archiveRepository createDeployment approveDeployments`

func (a apiCall) graphQL() {
	document := a.fields["query"]
	if file, ok := strings.CutPrefix(document, "@"); ok {
		document = a.Input(file)
	}
	mutations, readable := request.Mutations(document)
	for _, mutation := range mutations {
		switch {
		case graveMutations.Has(mutation):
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
