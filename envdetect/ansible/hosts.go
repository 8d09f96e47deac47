package ansible

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A reach gathers the spots of a run. Of each environment one is enough, and after production none matters.
type reach struct {
	*Run
	spots        []target.Target
	environments []string
	inProduction bool
	delegates    []string
}

func (r *reach) add(t target.Target) {
	place := r.scene.Place(t)
	if !slices.Contains(r.environments, place.Name()) {
		r.spots, r.environments = append(r.spots, t), append(r.environments, place.Name())
	}
	r.inProduction = r.inProduction || place.Tier == target.Production
}

func (r *reach) suspect(t target.Target) {
	if r.scene.Place(t).Tier == target.Production {
		r.add(t)
	}
}

// addHosts adds the hosts that a pattern chooses within a limit, and reports whether there may be any.
func (r *reach) addHosts(pattern, limit string, s *scope) bool {
	if envdetect.IsLoopback(pattern) {
		r.addLocal(pattern, s)
		return true
	}
	hosts, certain := r.chosen(pattern, limit), view.Known(pattern+limit)
	var tier target.Tier
	for i := 0; i < len(hosts) && !certain; i++ {
		next := r.scene.Place(r.host(hosts[i], s)).Tier
		if tier = cmp.Or(tier, next); next != tier {
			r.add(target.Target{Doubt: "the hosts that it chooses cannot be worked out, and the inventory holds several environments"})
			return true
		}
	}
	for i := 0; i < len(hosts) && !r.inProduction; i++ {
		r.add(r.host(hosts[i], s))
	}
	for _, source := range r.unlisted {
		r.add(r.among(source, pattern, limit))
	}
	return hosts != nil || r.unlisted != nil
}

// addLocal adds this machine, where a play acts with the inventory's variables and those that it is given.
func (r *reach) addLocal(host string, s *scope) {
	if r.inventory.hosts[host] == nil {
		r.add(r.scene.Here())
	} else {
		r.add(r.host(host, s))
	}
	for _, source := range r.Inventories {
		r.suspect(target.Of(target.Alias, r.scene.View.Short(r.scene.View.Abs(source)), "the inventory"))
	}
	r.suspect(target.Of(target.Alias, r.stage(), "--extra-vars"))
}

// stage returns the value of an extra variable that says which environment is meant.
func (r *Run) stage() (stage string) {
	for _, name := range slices.Sorted(maps.Keys(r.extra)) {
		words := append([]string{""}, target.Words(name)...)
		if slices.Contains([]string{"env", "environment", "stage"}, words[len(words)-1]) && !isFramework(words) {
			stage = cmp.Or(stage, r.extra.Text(name))
		}
	}
	return stage
}

// isFramework holds for rails_env and its like, which are "production" on a staging host too.
func isFramework(words []string) bool {
	return len(words) > 2 && slices.Contains([]string{"rails", "rack", "node", "mix", "symfony"}, words[len(words)-2])
}

// target returns all that was gathered. A stage with a production name decides
// where nothing else does, and casts doubt on anything else.
func (r *reach) target() target.Target {
	if r.doubt != "" {
		r.add(target.Target{Doubt: r.doubt})
	}
	t := target.All(r.spots...)
	for _, given := range r.ExtraVars {
		if file, ok := strings.CutPrefix(given, "@"); ok {
			t = t.With(target.ValuesFile, r.scene.View.Short(file), "--extra-vars")
		}
	}
	if stage := r.stage(); target.TierOfName(stage) == target.Production {
		t = t.With(target.Resource, stage, "--extra-vars").With(target.ValuesFile, stage, "--extra-vars")
	}
	return t
}

// Locate returns the hosts of an ad hoc command.
func (r *Run) Locate(pattern string) target.Target {
	all := &reach{Run: r}
	if !all.addHosts(pattern, r.Limit, nil) {
		all.add(r.among(unlisted{}, pattern, r.Limit))
	}
	return all.target()
}

func (r *Run) chosen(pattern, limit string) (hosts []string) {
	wanted, withinLimit := chooserOf(pattern), chooserOf(limit)
	var names []string
	for _, host := range r.inventory.names {
		if names = append(append(names[:0], host), r.inventory.groupsOf[host]...); wanted(names) && withinLimit(names) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// setting returns the first of a host's variables that is defined.
func (r *Run) setting(host string, s *scope, names ...string) string {
	if s != nil {
		s = s.play.connection
	}
	for _, name := range names {
		if value := r.variable(host, s, name); value != nil {
			return textOf(value)
		}
	}
	return ""
}

func (r *Run) isLocal(host string, s *scope) bool {
	kind := cmp.Or(r.setting(host, s, "ansible_connection"), r.Connection)
	return strings.TrimPrefix(kind, "ansible.builtin.") == "local" || kind == "" && envdetect.IsLoopback(r.address(host, s))
}

func (r *Run) address(host string, s *scope) string {
	return cmp.Or(r.setting(host, s, "ansible_host", "ansible_ssh_host"), host)
}

// host returns what a connection to a host reaches, with the names that the inventory has for it.
func (r *Run) host(host string, s *scope) target.Target {
	address, port := r.address(host, s), r.setting(host, s, "ansible_port", "ansible_ssh_port")
	var t target.Target
	switch isLocal := r.isLocal(host, s); {
	case isLocal && !envdetect.IsLoopback(host): // it stands for something that is managed from here
		t = r.scene.Here().Perhaps(target.Of(target.Host, host, "the inventory"))
	case isLocal && port == "":
		t = r.scene.Here()
	case !view.Known(address): // often a secret, and the name still says which machine it is
		t = ssh.Target(r.scene, host)
	case port == "":
		t = ssh.Target(r.scene, address)
	default:
		t = ssh.Target(r.scene, "ssh://"+net.JoinHostPort(address, port))
	}
	if address != host {
		t = t.With(target.Host, strings.ToLower(host), "the inventory").With(target.Alias, host, "the inventory")
	}
	t = t.WithEach(target.Alias, r.inventory.groupsOf[host], "the group of "+host)
	if file := r.inventory.files[host]; file != "" {
		t = t.With(target.Alias, r.scene.View.Short(file), "the inventory")
	}
	return t
}

// among returns hosts that only running the inventory would list, by the names that there are.
func (r *Run) among(source unlisted, patterns ...string) (t target.Target) {
	if strings.Contains(source.plugin.Text("plugin"), "aws_") {
		profile := textOf(r.render(source.plugin.Text("profile", "aws_profile", "boto_profile"), r.names("", nil)))
		t = aws.Target(r.scene, aws.Query{Profile: envdetect.Setting{Value: profile, Source: r.scene.View.Short(source.file)}})
	} else if source.file != "" && !r.scene.View.IsFile(source.file) {
		t = t.Otherwise(target.Of(target.Stage, r.stage(), "--extra-vars"))
	}
	if source.file != "" {
		t.Label = r.scene.View.Short(source.file)
		t = t.With(target.Alias, t.Label, "the inventory")
	}
	var terms []string
	for _, pattern := range patterns {
		terms = append(terms, patternTerms(pattern)...)
	}
	for _, term := range terms {
		if kind := target.Alias; view.Known(term) && term[0] != '!' {
			if strings.Contains(term, ".") {
				kind = target.Host
			}
			t = t.With(kind, strings.TrimPrefix(term, "&"), "the hosts chosen")
		}
	}
	if source.err != nil && r.scene.View.IsFile(source.file) && r.scene.Place(t).Tier == target.Unknown {
		t.Doubt = "the inventory " + t.Label + " cannot be read, and no name says where its hosts are"
	}
	return t
}
