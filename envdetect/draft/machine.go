package draft

import (
	"cmp"
	"slices"

	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/database"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

func (d *Draft) clouds() {
	for _, profile := range aws.Profiles(d.Scene) {
		says := weighName(profile.Name)
		if profile.Name == "default" {
			says = silent
		}
		switch {
		case profile.Local, d.Place(target.Of(target.AWSProfile, profile.Name, "")).Environment != "":
		case profile.Account != "":
			d.find(target.AWSAccount, profile.Account).weigh("profile "+profile.Name, says)
		case profile.Name != "default" && !d.Offline:
			d.find(target.AWSProfile, profile.Name).weigh("its account is not known", silent)
		}
	}
	d.gcpProject(gcp.CLI(d.Scene, envdetect.Setting{}, ""), "gcloud's project")
	configured := d.In(d.View.Unsetenv("CLOUDSDK_CORE_PROJECT"))
	for _, name := range gcp.Configurations(d.View) {
		d.gcpProject(gcp.CLI(configured, envdetect.Setting{}, name), "configuration "+name)
	}
	subscriptions, _ := azure.Subscriptions(d.View) // az need not be set up
	for _, subscription := range subscriptions {
		d.find(target.AzureSubscription, subscription.ID).weigh(subscription.Name, weighName(subscription.Name))
	}
}

// gcpProject lets a configuration's name mark production only, as its project can be set to anything.
func (d *Draft) gcpProject(t target.Target, name string) {
	for _, clue := range t.Clues {
		d.find(clue.Kind, clue.Value).mark(name)
	}
}

// clusters lists every context, since a colleague may have only one of a server's
// names, and lets each speak for the others.
func (d *Draft) clusters() {
	byServer := map[string][]*Proposal{}
	alone := len(d.Map.Entries(target.KubeContext)) == 0 // so no peer can put a context in the map
	for _, context := range kube.Contexts(d.View) {
		t := kube.Target(d.Scene, kube.Settings{Context: envdetect.Setting{Value: context.Name}, Alone: alone})
		if p := d.cluster(context, t); p != nil {
			server := cmp.Or(context.Server, context.Name)
			byServer[server] = append(byServer[server], p)
		}
	}
	for _, peers := range byServer {
		for _, p := range peers {
			for _, peer := range peers {
				says := peer.Tier
				if says == clears {
					says = silent
				}
				p.weigh(peer.Value, says)
			}
		}
	}
}

// cluster returns the proposal for a context that leads to t, or nil if it needs none.
func (d *Draft) cluster(context kube.Context, t target.Target) *Proposal {
	if place := d.Place(t); place.Local || place.Environment != "" {
		return nil
	}
	p := d.find(target.KubeContext, context.Name)
	if p == nil {
		return nil
	}
	host := d.ownName(target.Host, context.Host)
	p.weigh(context.Host, unlessSilent(host))
	if host != clears {
		p.weigh("", weighName(context.Name))
	}
	// Once the server is cleared, a namespace's name no longer marks production.
	if target.TierOfName(context.Namespace) == target.Production {
		p.weigh("namespace "+context.Namespace, doubts)
	}
	for _, clue := range t.Clues { // the account or project that it lies in
		account := d.proposals[target.Clue{Kind: clue.Kind, Value: clue.Value}]
		if account != nil && account.Kind != target.KubeContext && account.Tier == target.Production {
			p.weigh("in "+account.Value, marksProduction)
		}
	}
	return p
}

var forges = []string{"github.com", "ssh.github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "ssh.dev.azure.com"}

// databases proposes the hosts that are named by the settings and variables in a folder.
func (d *Draft) databases(folder view.View) {
	for _, clue := range database.KnownHosts(folder) {
		d.find(clue.Kind, clue.Value).mark(clue.Source)
	}
}

func (d *Draft) servers() {
	d.databases(d.View.Chdir("/"))
	for _, alias := range ssh.Aliases(d.View) {
		if host := ssh.Resolve(d.View, alias, ssh.Options{}).Name; !slices.Contains(forges, host) {
			d.find(target.Host, host).weigh("ssh "+alias, d.aliasOf(host, alias))
		}
	}
}

// aliasOf lets an alias that says nothing doubt only a host that says nothing itself.
func (d *Draft) aliasOf(host, alias string) evidence {
	if alias == host {
		return silent
	}
	if d.ownName(target.Host, host) == clears {
		return unlessSilent(weighName(alias))
	}
	return weighName(alias)
}
