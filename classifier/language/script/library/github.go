package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// gitHubCalls are the methods of Octokit and of PyGithub that may reach production, with their requests below a repository.
// PyGithub passes by position what Octokit names: the route's hole is the argument of the getter, and first is the method's own.
var gitHubCalls = []struct {
	methods      lexicon.Set
	route, first string
}{
	{"repos.delete get_repo.delete get_repos.delete", "DELETE ", ""},
	{"repos.update get_repo.edit get_repos.edit", "PATCH ", "name"},
	{"git.deleteRef get_git_ref.delete", "DELETE git/refs/{ref}", ""},
	{"git.updateRef get_git_ref.edit", "PATCH git/refs/{ref}", "sha"},
	{"git.createRef get_repo.create_git_ref", "POST git/refs", "ref"},
	{"repos.createRelease get_repo.create_git_release", "POST releases", "tag_name"},
	{"pulls.merge get_pull.merge get_pulls.merge", "PUT pulls/{pull_number}/merge", ""},
	{"repos.merge get_repo.merge", "POST merges", "base"},
	{"repos.createOrUpdateFileContents repos.deleteFile get_repo.create_file get_repo.update_file get_repo.delete_file", "PUT contents/file", ""},
	{"repos.deleteBranchProtection get_branch.remove_protection", "DELETE branches/{branch}/protection", ""},
	{"repos.deleteAnEnvironment get_repo.delete_environment", "DELETE environments/{environment_name}", "environment_name"},
	{"repos.createDeployment get_repo.create_deployment", "POST deployments", "ref"},
	{"actions.createWorkflowDispatch get_workflow.create_dispatch", "POST actions/workflows/{workflow_id}/dispatches", "ref"},
	{"repos.createDispatchEvent get_repo.create_repository_dispatch", "POST dispatches", "event_type"},
}

// gitHub says a call of GitHub's clients as the request that it sends.
func gitHub(c *Call) value {
	parts := strings.Split("."+strings.NewReplacer("()", "", ".[]", "").Replace(c.Callee.Name), ".")
	fields, route := &object{}, ""
	c.mergeArguments(fields, c.Arg(len(c.Positional)-1))
	if c.Callee.Method() == "request" {
		route = script.Text(c.Arg(0))
	}
	for _, call := range gitHubCalls {
		if !call.methods.Has(strings.Join(parts[len(parts)-2:], ".")) {
			continue
		}
		route = strings.Replace(call.route, " ", " /repos/{owner}/{repo}/", 1)
		if first := c.Arg(0, "tag"); first != nil && !script.Is[*object](first) {
			fields.Put(call.first, first)
		}
		_, hole, _ := strings.Cut(call.route, "{")
		if hole, _, _ = strings.Cut(hole, "}"); hole != "" && c.Callee.Parent.Args != nil && fields.Get(hole) == nil {
			fields.Put(hole, c.Callee.Parent.Args.Arg(0))
		}
	}
	if repository := c.Callee.MadeBy("get_repo"); repository != nil {
		owner, name, _ := strings.Cut(script.Text(repository.Arg(0)), "/")
		fields.Put("owner", owner)
		fields.Put("repo", cmp.Or(name, unknown))
	}
	method, path, isRequest := strings.Cut(script.Text(script.BraceFormat(route, &arguments{Named: fields})), " ")
	if !isRequest {
		return c.handle()
	}
	fields.Open = false
	return c.Send(script.Positional(), method, "https://api.github.com"+path, fields)
}
