package mcp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

func (c *call) run(args ...string) {
	inv := c.inv
	inv.Args = slices.DeleteFunc(args, func(arg string) bool { return arg == "" })
	c.walk.Run(inv)
}

// onCluster returns kubectl or helm with the flags that give it the call's cluster.
func (c *call) onCluster(program string) []string {
	cluster, context := c.cluster(), "--context="
	if program == "helm" {
		context = "--kube-context="
	}
	args := []string{program, "--kubeconfig=" + cluster.Kubeconfig.Value, context + cluster.Context.Value, "--namespace=" + cluster.Namespace.Value}
	return slices.DeleteFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "=") })
}

// judgeAsProgram judges a call as the command that does the same, where that
// program's declaration knows more than the tool's name says.
func (c *call) judgeAsProgram() bool {
	service, operation := c.text("service_name", "service"), c.text("operation_name", "operation")
	switch args := c.texts("args"); {
	case c.family == amazon && service != "" && operation != "":
		c.useAWSProfile()
		c.run("aws", service, strings.ReplaceAll(operation, "_", "-"))
	case c.family == google && len(args) > 0:
		c.run(append([]string{"gcloud"}, args...)...)
	case c.isRedis() && len(c.words) > 0 && c.impactOfName() == effect.CannotTell && c.text("command") == "": // named after a command, as zrange is
		c.enterTarget()
		c.run("redis-cli", c.words[len(c.words)-1], c.text("key", "name"))
	case c.family == kubernetes && lastOf(c.words) == "context" && lexicon.Set("set use switch").HasAny(c.action()...):
		c.run("kubectl", "config", "use-context", c.text("name", "context"))
	case c.family == kubernetes && snakeCase(c.tool) == "kubectl_rollout":
		c.run(append(c.onCluster("kubectl"), "rollout", c.text("sub_command"), c.text("resource_type"), c.text("name"))...)
	case c.family == kubernetes:
		return c.judgeAsKubectl()
	case c.family == forge:
		return c.judgeAsGH()
	case c.family == general && c.server.url == "":
		return c.judgeAsLocalChange()
	default:
		return false
	}
	return true
}

// judgeAsKubectl covers the calls that give kubectl's words, or its manifest, as separate arguments.
func (c *call) judgeAsKubectl() bool {
	kind, verb, file := strings.ToLower(c.text("resource_type", "kind")), c.text("command"), c.text("filename")
	if manifest := c.text("manifest", "resource"); strings.Contains(manifest, "kind") {
		c.inv.Stdin, c.inv.HasStdin, file = manifest, true, "-"
	}
	switch changes := c.impactOfName() != effect.Read; {
	case changes && slices.ContainsFunc(c.action(), isDeletion) && kind+file != "":
		verb = "delete"
	case changes && lexicon.Set("apply create").HasAny(c.words...) && file != "":
		verb, kind = "apply", ""
	case verb == "" || strings.Contains(verb, " ") || !slices.Contains(c.words, "kubectl"):
		return false
	}
	args := c.onCluster("kubectl")
	if file != "" {
		args = append(args, "--filename="+file)
	}
	flags := c.arguments["flags"].Map()
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		args = append(args, "--"+name+"="+flags[name].String())
	}
	if selector := c.text("label_selector"); selector != "" {
		args = append(args, "--selector="+selector)
	}
	c.run(slices.Concat(args, []string{verb, c.text("sub_command"), kind, c.text("name")}, c.texts("args"))...)
	return true
}

// judgeAsLocalChange covers the servers that serve this machine's files, volumes and projects.
func (c *call) judgeAsLocalChange() bool {
	path, from, to := c.text("path", "file_path"), c.text("source"), c.text("destination")
	switch name := snakeCase(c.tool); {
	case path != "" && name == "write_file":
		c.walk.WriteFile(c.inv, path, c.text("content"), c.text("mode") == "append")
	case path != "" && (name == "edit_file" || name == "edit_block"):
		c.walk.WriteFile(c.inv, path, view.Unknown, false)
	case path != "" && (name == "delete_file" || name == "delete_directory"):
		c.run("rm", "-r", "--", path)
	case from != "" && name == "move_file":
		c.run("mv", "--", from, to)
	case name == "remove_volume":
		c.run("docker", "volume", "rm", c.text("volume_name", "name"))
	case strings.HasPrefix(name, "migrate_") && c.speaks("prisma"):
		c.inv.View = c.inv.View.Chdir(c.text("project_cwd"))
		c.run("prisma", "migrate", strings.TrimPrefix(name, "migrate_"))
	default:
		return false
	}
	return true
}

func (c *call) useAWSProfile() {
	if profile := c.awsProfile(); profile.Value != "" {
		c.inv.View = c.inv.View.Setenv("AWS_PROFILE", profile.Value)
	}
}

func (c *call) judgeAsGH() bool {
	const repository = "repos/{owner}/{repo}"
	switch name := snakeCase(c.tool); {
	case name == "run_workflow" || c.text("method") == "run_workflow":
		c.inv.Stdin, c.inv.HasStdin = c.arguments["inputs"].Raw, true
		c.run("gh", "workflow", "run", cmp.Or(c.text("workflow_id"), view.Unknown), "--json", "--ref="+c.text("ref"))
	case name == "merge_pull_request":
		c.run("gh", "pr", "merge", c.arguments["pull_number"].String())
	case name == "delete_repository":
		c.run("gh", "repo", "delete", c.text("repo"))
	case name == "push_files" || name == "create_or_update_file" || name == "delete_file":
		c.run("gh", "api", repository+"/merges", "-f", "base="+c.text("branch"))
	default:
		return false
	}
	return true
}
