package draft

import (
	"cmp"
	"maps"
	"slices"

	"prodgate/envdetect/target"
)

// An Account is what AWS says of one of its accounts.
type Account struct {
	ID   string
	Name string
	// Units are those above it in its organization, and Profiles those that reach it.
	Units, Profiles []string
	Tags            map[string]string
	Servers         []Server
}

// A Server is a database, a cache or a cluster in an account.
type Server struct {
	// Name says what it is: "RDS orders".
	Name  string
	Hosts []string
	Tags  map[string]string
}

// environmentTag returns the tag that names an environment, as key=value, and its value.
func environmentTag(tags map[string]string) (tag, value string) {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if words := target.Words(key); len(words) > 0 && slices.Contains([]string{"env", "environment", "stage"}, words[len(words)-1]) {
			return "tag " + key + "=" + tags[key], tags[key]
		}
	}
	return "", ""
}

// weighEnvironment reads a value that is meant to name an environment, so that a bare "test" is no accident.
func (d *Draft) weighEnvironment(name string) evidence {
	return d.Place(target.Of(target.Stage, name, "")).Tier
}

// Import proposes an account by its tags, or else its units and names, and its servers by their own tags or else by it.
func (d *Draft) Import(account Account) {
	own := &Proposal{}
	if tag, value := environmentTag(account.Tags); tag != "" {
		own.Environment = value
		own.weigh(tag, d.weighEnvironment(value))
		own.mark(account.Name)
	} else {
		for _, unit := range account.Units {
			own.weigh("unit "+unit, unlessSilent(d.weighEnvironment(unit)))
		}
		own.weigh(account.Name, unlessSilent(weighName(account.Name)))
		for _, profile := range account.Profiles {
			if account.Name == "" && profile != "default" {
				own.weigh("profile "+profile, weighName(profile))
			}
		}
	}
	if place := d.Place(target.Of(target.AWSAccount, account.ID, "")); place.Environment != "" {
		own.Tier, own.Environment = place.Tier, place.Environment
	} else if d.holdsSeveral(account, own.Tier) {
		own = &Proposal{Tier: target.Unknown, Names: append(own.Names, "it holds several environments")}
	}
	own.Tier = cmp.Or(own.Tier, target.Unknown)
	if p := d.find(target.AWSAccount, account.ID); p != nil {
		p.Names, p.Tier, p.Environment = own.Names, own.Tier, own.Environment
	}
	for _, server := range account.Servers {
		d.importServer(server, account.ID, own)
	}
}

// holdsSeveral reports whether the tags of an account's servers contradict one another, or the account.
func (d *Draft) holdsSeveral(account Account, own target.Tier) bool {
	seen := map[evidence]bool{own: true}
	for _, server := range account.Servers {
		_, value := environmentTag(server.Tags)
		seen[d.weighEnvironment(value)] = true
	}
	return seen[marksProduction] && seen[clears]
}

func (d *Draft) importServer(server Server, id string, account *Proposal) {
	tag, environment := environmentTag(server.Tags)
	says := d.weighEnvironment(environment)
	if tag == "" {
		tag, environment, says = "in "+id, account.Environment, account.Tier
	}
	for _, host := range server.Hosts {
		if p := d.find(target.Host, host); p != nil {
			p.Environment = environment
			p.weigh(server.Name+", "+tag, says)
		}
	}
}

// ImportState proposes for one environment a state's address, and the hosts and names of its resources.
func (d *Draft) ImportState(environment string, production bool, clues []target.Clue) {
	const shortestPrefix = 8
	says := clears
	if production {
		says = marksProduction
	}
	for _, clue := range clues {
		// A name becomes a prefix, which would also clear whatever begins alike, so it must itself say what it is.
		isName := clue.Kind == target.Resource || clue.Kind == target.Database
		telling := production && len(clue.Value) >= shortestPrefix || !production && weighName(clue.Value) == clears
		if isName && !telling {
			continue
		}
		if p := d.find(clue.Kind, clue.Value); p != nil {
			p.Environment = environment
			p.weigh(clue.Source, says)
		}
	}
}
