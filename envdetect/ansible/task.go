package ansible

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// A task is one use of a module in a playbook.
type task struct {
	// module is without its collection. It is Unknown for tasks that cannot be read.
	module     string
	collection string
	args       any
	run        *Run
	scope      *scope
}

// isKeyword reports whether a key of a task names no module.
func isKeyword(key string) bool {
	const keywords wordset.Set = `name when tags vars args register notify listen loop loop_control until retries delay async poll
		environment delegate_to delegate_facts run_once changed_when failed_when ignore_errors ignore_unreachable no_log check_mode diff
		connection port remote_user throttle timeout any_errors_fatal collections module_defaults debugger block rescue always sudo`
	return keywords.Has(key) || strings.HasPrefix(key, "with_") || strings.HasPrefix(key, "become")
}

func newTask(r *Run, s *scope) task {
	t := task{run: r, scope: s}
	for key, value := range s.keywords {
		if !isKeyword(key) && key > t.module {
			t.module, t.args = key, value
		}
	}
	if line, isText := t.args.(string); t.module == "action" || t.module == "local_action" {
		if t.module = cmp.Or(variablesOf(t.args).Text("module"), view.Unknown); isText {
			t.module, t.args, _ = strings.Cut(line, " ")
		}
	}
	at := strings.LastIndexByte(t.module, '.') + 1
	t.collection, t.module = t.module[:at], t.module[at:]
	return t
}

func (t task) parameters() Variables {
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
	const looking wordset.Set = "setup debug stat slurp fetch find getent assert fail meta pause group_by wait_for wait_for_connection"
	return looking.Has(module) || wordset.Set("facts info ping").Has(module[strings.LastIndexByte(module, '_')+1:])
}

func (t task) onlyReads() bool { return OnlyReads(t.module, t.parameters()) }

// command returns the line that the task runs, or "" if its module is another.
func (t task) command() string {
	if t.module != "command" && t.module != "shell" && t.module != "raw" {
		return ""
	}
	line, _ := t.args.(string)
	return t.run.text(cmp.Or(line, variablesOf(t.args).Text("cmd"), view.Unknown), "", t.scope)
}

// setting returns the shell's lines that give a command its variables and its folder.
func (t task) setting() (lines string) {
	variables := variablesOf(t.run.render(t.scope.keyword("environment"), t.run.names("", t.scope)))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		lines += "export " + shellword.Quote(name+"="+t.run.text(variables[name], "", t.scope)) + "\n"
	}
	if dir := cmp.Or(variablesOf(t.args).Text("chdir"), variablesOf(t.scope.keywords["args"]).Text("chdir")); dir != "" {
		lines += "cd " + shellword.Quote(t.run.scene.View.ExpandHome(t.run.text(dir, "", t.scope))) + "\n"
	}
	return lines
}

// A Digest is what the tasks of a command's plays do.
type Digest struct {
	// Commands are the lines that they run. If another task Changes something, they are given only for plays that AreLocal.
	Commands          []string
	Changes, AreLocal bool
}

var playDigests view.Memo[Digest]

// Read returns what a command's plays do.
func Read(s envdetect.Scene, command Command) Digest {
	return envdetect.Recall(s, &playDigests, command, func() (d Digest) {
		r := Open(s, command)
		plays := r.allPlays()
		d.AreLocal = !slices.ContainsFunc(plays, r.mayConnect)
		w := walker{r, func(t task) bool {
			line := t.command()
			if line != "" && (!d.AreLocal || t.isChosen() && t.mayRun("localhost")) {
				d.Commands = append(d.Commands, t.setting()+line)
			}
			d.Changes = d.Changes || line == "" && !t.onlyReads()
			d.AreLocal = d.AreLocal && (line == "" || t.staysOnItsHost())
			return d.AreLocal || !d.Changes
		}}
		if slices.ContainsFunc(plays, func(p *play) bool { return !w.play(p) }) {
			return Digest{Changes: true}
		}
		return d
	})
}

// mayConnect holds unless a play runs only on this machine. A local port leads to another, such as Vagrant's.
func (r *Run) mayConnect(p *play) bool {
	hosts := r.unlike(p.pattern)
	return hosts == nil || slices.ContainsFunc(hosts, func(host string) bool {
		return !r.isLocal(host, p.scope) || r.setting(host, p.scope, "ansible_port", "ansible_ssh_port") != ""
	})
}

// isChosen holds unless --tags plainly leaves the task out.
func (t task) isChosen() bool {
	chosen := strings.ReplaceAll(strings.Join(t.run.Tags, " "), ",", " ")
	own := "all tagged untagged"
	for s := t.scope; s != nil; s = s.parent {
		own += " " + strings.ReplaceAll(t.run.text(s.keywords["tags"], "", s), ",", " ")
	}
	return chosen == "" || !view.Known(chosen+own) || wordset.Set("always "+chosen).HasAny(strings.Fields(own)...)
}

func (t task) staysOnItsHost() bool {
	delegate := t.scope.keyword("delegate_to")
	return delegate == nil || envdetect.IsLoopback(textOf(delegate))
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
		walker{r, func(t task) bool {
			addsHosts = addsHosts || t.module == "add_host"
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
func (r *reach) addTask(t task, hosts []string) {
	delegate, cloud := t.scope.keyword("delegate_to"), t.cloud()
	if t.scope.keywords["local_action"] != nil || t.scope.keywords.Text("connection") == "local" {
		delegate = "localhost"
	}
	var servers []any
	if strings.Contains(t.module, "sql_") || strings.HasPrefix(t.module, "mongodb_") || t.module == "uri" || t.module == "add_host" {
		servers = listOf(t.parameters().Text("login_host", "url", "ansible_host", "hostname"))
	}
	if delegate == nil && servers == nil && cloud == "" || t.onlyReads() {
		return
	} else if truth(t.scope.keywords["changed_when"]) == "false" && t.command() != "" {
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
			r.suspect(r.scene.URL(envdetect.Setting{Value: server, Source: "a task of " + t.module}))
		}
		if cloud != "" && (envdetect.IsLoopback(other) || other == "" && r.isLocal(host, t.scope)) {
			r.add(t.account(cloud, host))
		}
	}
}

// mayRun holds unless a condition on the task, or around it, is plainly false.
func (t task) mayRun(host string) bool { return t.runs(host) != "false" }

// runs returns the truth of all those conditions.
func (t task) runs(host string) string {
	all := "true"
	for s := t.scope; s != nil; s = s.parent {
		for _, condition := range listOf(s.keywords["when"]) {
			switch holds := truth(t.run.evaluate(textOf(condition), t.run.names(host, t.scope))); holds {
			case "false":
				return holds
			case view.Unknown:
				all = holds
			}
		}
	}
	return all
}

// cloud returns the provider whose credentials the task's module uses, or "".
func (t task) cloud() string {
	switch prefix, _, _ := strings.Cut(t.module, "_"); prefix {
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

func (t task) account(cloud, host string) target.Target {
	scene := t.run.scene
	setting := func(variable string, parameters ...string) envdetect.Setting {
		value := cmp.Or(t.parameters().Text(parameters...), variablesOf(t.scope.keyword("environment")).Text(variable))
		return envdetect.Setting{Value: t.run.text(value, host, t.scope), Source: "a task of " + t.module}
	}
	switch cloud {
	case "kube":
		file := setting("K8S_AUTH_KUBECONFIG", "kubeconfig")
		file.Value = scene.View.ExpandHome(file.Value)
		chosen := kube.Settings{Context: setting("K8S_AUTH_CONTEXT", "context", "kube_context"), Kubeconfig: file}
		if server := setting("K8S_AUTH_HOST", "host"); view.Known(server.Value) {
			chosen.Server = server
		}
		return kube.Target(scene, chosen)
	case "gcp":
		return gcp.Ambient(scene, setting("GCP_PROJECT", "project"))
	case "azure":
		return azure.CLI(scene, setting("AZURE_SUBSCRIPTION_ID", "subscription_id").Or(scene.Env("AZURE_SUBSCRIPTION_ID")))
	}
	return aws.Target(scene, aws.Query{Profile: setting("AWS_PROFILE", "profile", "aws_profile")})
}
