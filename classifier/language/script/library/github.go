package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// gitHubCalls are the methods of Octokit and of PyGithub that may reach production, with their requests below a repository.
// PyGithub passes by position what Octokit names: the route's hole is the argument of the getter,
// and parameters are the method's own.
var gitHubCalls = []struct {
	methods           lexicon.Set
	route, parameters string
}{
	{"repos.delete get_repo.delete", "DELETE ", ""},
	{"repos.update get_repo.edit", "PATCH ", "name description homepage private visibility"},
	{"repos.transfer get_repo.transfer_ownership", "POST transfer", ""},
	{"git.deleteRef get_git_ref.delete", "DELETE git/refs/{ref}", ""},
	{"git.updateRef get_git_ref.edit", "PATCH git/refs/{ref}", "sha force"},
	{"git.createRef get_repo.create_git_ref", "POST git/refs", "ref"},
	{"repos.createRelease get_repo.create_git_release get_repo.create_git_tag_and_release", "POST releases", "tag_name"},
	{"pulls.merge get_pull.merge", "PUT pulls/{pull_number}/merge", ""},
	{"repos.merge get_repo.merge", "POST merges", "base"},
	{"repos.createOrUpdateFileContents get_repo.create_file", "PUT contents/file", "path message content branch"},
	{"get_repo.update_file", "PUT contents/file", "path message content sha branch"},
	{"repos.deleteFile get_repo.delete_file", "DELETE contents/file", "path message sha branch"},
	{"repos.deleteBranchProtection get_branch.remove_protection", "DELETE branches/{branch}/protection", ""},
	{"repos.updateBranchProtection get_branch.edit_protection", "PUT branches/{branch}/protection", ""},
	{"repos.deleteAnEnvironment get_repo.delete_environment", "DELETE environments/{environment_name}", "environment_name"},
	{"repos.createDeployment get_repo.create_deployment", "POST deployments", "ref task auto_merge required_contexts payload environment"},
	{"actions.createWorkflowDispatch get_workflow.create_dispatch", "POST actions/workflows/{workflow_id}/dispatches", "ref"},
	{"repos.createDispatchEvent get_repo.create_repository_dispatch", "POST dispatches", "event_type"},
}

// asOneGetter spells an item of one of PyGithub's lists as what the getter of a single one gives.
var asOneGetter = strings.NewReplacer("()", "", ".[]", "", "get_repos", "get_repo", "get_pulls", "get_pull",
	"get_branches", "get_branch", "get_workflows", "get_workflow",
	"get_git_refs", "get_git_ref", "get_git_matching_refs", "get_git_ref")

// gitHub says a call of GitHub's clients as the request that it sends.
func gitHub(c *Call) value {
	parts := strings.Split("."+asOneGetter.Replace(c.Callee.Name), ".")
	fields, route := &object{}, ""
	if last := c.Arg(len(c.Positional) - 1); !script.Is[*list](last) {
		c.Merge(fields, last)
	}
	c.Merge(fields, c.Named)
	switch method := c.method(); {
	case method == "request" && script.Is[*object](c.Arg(0)):
		route = cmp.Or(script.Text(fields.Get("method")), "GET") + " " + script.Text(fields.Get("url"))
	case method == "request":
		route = c.Text(0)
	case method == "graphql" && script.Is[string](c.Arg(0)):
		route = "POST /graphql"
		fields.Put("query", c.Arg(0))
	}
	for _, call := range gitHubCalls {
		if !call.methods.Has(strings.Join(parts[len(parts)-2:], ".")) {
			continue
		}
		route = strings.Replace(call.route, " ", " /repos/{owner}/{repo}/", 1)
		for i, name := range strings.Fields(call.parameters) {
			if given := c.Arg(i, strings.TrimSuffix(name, "_name")); given != nil && !script.Is[*object](given) {
				fields.Put(name, given)
			}
		}
		_, hole, _ := strings.Cut(call.route, "{")
		if hole, _, _ = strings.Cut(hole, "}"); hole != "" && c.Callee.Parent.Args != nil && fields.Get(hole) == nil {
			fields.Put(hole, c.Callee.Parent.Args.Arg(0, hole, "number", "id_or_file_name"))
		}
	}
	if repository := c.Callee.MadeBy("get_repo"); repository != nil {
		owner, name, _ := strings.Cut(repository.Text(0, "full_name_or_id"), "/")
		fields.Put("owner", owner)
		fields.Put("repo", cmp.Or(name, unknown))
	}
	method, path, isRequest := strings.Cut(script.Text(script.BraceFormat(route, &arguments{Named: fields})), " ")
	if !isRequest {
		if sense, _ := senseOf(c.method()); sense.Alters() {
			c.Walk.PassOver(c.Inv)
		}
		return c.handle()
	}
	fields.Open = false
	return c.Send(nil, method, "https://api.github.com"+path, fields)
}
