package ansible

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Task is one use of a module in a playbook.
type Task struct {
	// Module is without its collection.
	Module     string
	collection string
	args       any
	run        *Run
	scope      *scope
}

// isKeyword reports whether a key of a task names no module.
func isKeyword(key string) bool {
	switch key {
	case "name", "when", "tags", "vars", "args", "register", "notify", "listen", "loop", "loop_control", "until", "retries", "delay",
		"async", "poll", "environment", "delegate_to", "delegate_facts", "run_once", "changed_when", "failed_when", "ignore_errors",
		"ignore_unreachable", "no_log", "check_mode", "diff", "connection", "port", "remote_user", "throttle", "timeout",
		"any_errors_fatal", "collections", "module_defaults", "debugger", "block", "rescue", "always", "sudo":
		return true
	}
	return strings.HasPrefix(key, "with_") || strings.HasPrefix(key, "become")
}

func newTask(r *Run, s *scope) Task {
	t := Task{run: r, scope: s}
	for key, value := range s.keywords {
		if !isKeyword(key) && key > t.Module {
			t.Module, t.args = key, value
		}
	}
	if line, isText := t.args.(string); t.Module == "action" || t.Module == "local_action" {
		if t.Module = cmp.Or(variablesOf(t.args).Text("module"), view.Unknown); isText {
			t.Module, t.args, _ = strings.Cut(line, " ")
		}
	}
	at := strings.LastIndexByte(t.Module, '.') + 1
	t.collection, t.Module = t.Module[:at], t.Module[at:]
	return t
}

func (t Task) parameters() Variables {
	if line, isText := t.args.(string); isText {
		return Parameters(line)
	}
	return variablesOf(t.args)
}

// OnlyReads reports whether a module changes nothing on its host.
func OnlyReads(module string, parameters Variables) bool {
	if module == "uri" {
		return slices.Contains([]string{"", "GET", "HEAD"}, strings.ToUpper(parameters.Text("method")))
	}
	return strings.HasSuffix(module, "_facts") || strings.HasSuffix(module, "_info") || strings.HasSuffix(module, "ping") || slices.Contains([]string{
		"setup", "debug", "stat", "slurp", "fetch", "find", "getent", "assert", "fail", "meta", "pause", "group_by", "wait_for", "wait_for_connection",
	}, module)
}

// OnlyReads reports whether the task's module changes nothing on its host.
func (t Task) OnlyReads() bool { return OnlyReads(t.Module, t.parameters()) }

// Command returns the line that the task runs, or "" if its module is another.
func (t Task) Command() string {
	if t.Module != "command" && t.Module != "shell" && t.Module != "raw" {
		return ""
	}
	line, _ := t.args.(string)
	return t.run.text(cmp.Or(line, variablesOf(t.args).Text("cmd"), view.Unknown), "", t.scope)
}

// A digest is what the tasks of a command's plays do.
type digest struct {
	commands []string
	changes  bool
}

var playDigests view.Memo[digest]

// Commands returns the lines that a command's plays run, unless another of their tasks changes something.
func Commands(s envdetect.Scene, command Command) (lines []string, changes bool) {
	found := envdetect.Recall(s, &playDigests, command, func() (d digest) {
		for task := range Open(s, command).allTasks() {
			if line := task.Command(); line != "" {
				d.commands = append(d.commands, line)
			} else if !task.OnlyReads() {
				return digest{changes: true}
			}
		}
		return d
	})
	return found.commands, found.changes
}

var playTargets view.Memo[target.Target]

// LocatePlays returns the hosts of a command's plays, and whatever else their tasks change from there.
func LocatePlays(s envdetect.Scene, command Command) target.Target {
	return envdetect.Recall(s, &playTargets, command, func() target.Target { return Open(s, command).locatePlays() })
}

func (r *Run) locatePlays() target.Target {
	all, plays := &reach{Run: r}, r.allPlays()
	var hostless, seen []string
	for _, p := range plays {
		if !slices.Contains(seen, p.pattern) && !all.inProduction && !all.addHosts(p.pattern, r.Limit, p.scope) {
			hostless = append(hostless, p.pattern)
		}
		seen = append(seen, p.pattern)
	}
	addsHosts := false
	for _, p := range plays {
		hosts := r.unlike(p.pattern)
		if all.inProduction || hosts == nil {
			continue
		}
		walker{r, func(t Task) bool {
			addsHosts = addsHosts || t.Module == "add_host"
			all.addTask(t, hosts)
			return !all.inProduction
		}}.play(p)
	}
	if hostless != nil && (addsHosts || !slices.ContainsFunc(all.environments, func(name string) bool { return name != "local" })) {
		all.add(r.among(unlisted{}, append(hostless, r.Limit)...))
	}
	return all.target()
}

// unlike returns one host of each set of groups among those of a pattern, as the others' variables are much the same.
func (r *Run) unlike(pattern string) (hosts []string) {
	seen := map[string]bool{}
	for _, host := range r.chosen(pattern, r.Limit) {
		if key := strings.Join(r.inventory.groupsOf[host], ","); !seen[key] {
			seen[key], hosts = true, append(hosts, host)
		}
	}
	if hosts == nil && envdetect.IsLoopback(pattern) {
		return []string{pattern}
	} else if hosts == nil && r.unlisted != nil {
		return []string{view.Unknown}
	}
	return hosts
}

// addTask adds the host to which a task is delegated, and the server or the account that it names.
func (r *reach) addTask(t Task, hosts []string) {
	delegate, cloud := t.scope.keyword("delegate_to"), t.cloud()
	if t.scope.keywords["local_action"] != nil || t.scope.keywords.Text("connection") == "local" {
		delegate = "localhost"
	}
	var servers []any
	if strings.Contains(t.Module, "sql_") || strings.HasPrefix(t.Module, "mongodb_") || t.Module == "uri" || t.Module == "add_host" {
		servers = listOf(t.parameters().Text("login_host", "url", "ansible_host", "hostname"))
	}
	if delegate == nil && servers == nil && cloud == "" || t.OnlyReads() || truth(t.scope.keywords["changed_when"]) == "false" && t.Command() != "" {
		return
	}
	for _, host := range hosts {
		if r.inProduction || !t.mayRun(host) {
			continue
		}
		other := r.text(delegate, host, t.scope)
		if other != "" && !envdetect.IsLoopback(other) && !slices.Contains(r.delegates, other) {
			r.delegates = append(r.delegates, other)
			if !r.addHosts(other, "", nil) {
				r.suspect(r.host(other, nil))
			}
		}
		if server := r.text(servers, host, t.scope); server != "" {
			r.suspect(r.scene.URL(envdetect.Setting{Value: server, Source: "a task of " + t.Module}))
		}
		if cloud != "" && (envdetect.IsLoopback(other) || other == "" && r.isLocal(host, t.scope)) {
			r.add(t.account(cloud, host))
		}
	}
}

// mayRun holds unless a condition on the task, or around it, is plainly false.
func (t Task) mayRun(host string) bool {
	for s := t.scope; s != nil; s = s.parent {
		for _, condition := range listOf(s.keywords["when"]) {
			if truth(t.run.evaluate(textOf(condition), t.run.names(host, t.scope))) == "false" {
				return false
			}
		}
	}
	return true
}

// cloud returns the provider whose credentials the task's module uses, or "".
func (t Task) cloud() string {
	switch prefix, _, _ := strings.Cut(t.Module, "_"); prefix {
	case "ec2", "rds", "s3", "aws", "iam", "elb", "route53", "cloudformation":
		return "aws"
	case "k8s", "helm":
		return "kube"
	case "gcp", "azure":
		return prefix
	}
	if strings.HasSuffix(t.collection, ".aws.") {
		return "aws"
	}
	return ""
}

func (t Task) account(cloud, host string) target.Target {
	scene := t.run.scene
	setting := func(variable string, parameters ...string) envdetect.Setting {
		value := cmp.Or(t.parameters().Text(parameters...), variablesOf(t.scope.keyword("environment")).Text(variable))
		return envdetect.Setting{Value: t.run.text(value, host, t.scope), Source: "a task of " + t.Module}
	}
	switch cloud {
	case "kube":
		file := setting("K8S_AUTH_KUBECONFIG", "kubeconfig")
		file.Value = scene.View.ExpandHome(file.Value)
		return kube.Target(scene, kube.Settings{Context: setting("K8S_AUTH_CONTEXT", "context", "kube_context"), Kubeconfig: file})
	case "gcp":
		return gcp.Ambient(scene, setting("GCP_PROJECT", "project"))
	case "azure":
		return azure.CLI(scene, setting("AZURE_SUBSCRIPTION_ID", "subscription_id").Or(scene.Env("AZURE_SUBSCRIPTION_ID")))
	}
	return aws.Target(scene, aws.Query{Profile: setting("AWS_PROFILE", "profile", "aws_profile")})
}
