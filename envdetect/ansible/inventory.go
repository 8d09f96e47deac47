package ansible

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect/bounded"
	"prodgate/envdetect/view"
)

// An inventory is one of Ansible's inventory files, or several joined.
type inventory struct {
	// memberships holds the groups that list each host, and parents those that list each group.
	memberships, parents map[string][]string
	hosts, groups        map[string]Variables
	// files holds the first file that lists each host.
	files map[string]string
	// dynamic configures a plugin that finds the hosts at run time, and then there are none here.
	dynamic Variables
	tooMany bool

	// Joining adds the hosts in order, and every group of each, nearest first.
	names    []string
	groupsOf map[string][]string
	// parts are held so that their addresses stay theirs.
	parts []*inventory
}

func newInventory() *inventory {
	return &inventory{
		memberships: map[string][]string{}, parents: map[string][]string{}, files: map[string]string{},
		hosts: map[string]Variables{}, groups: map[string]Variables{},
	}
}

const maxHosts = 20_000

var inventoryFormat = view.Format[*inventory]{Describes: true, Growth: 8, Parse: func(file, text string) (*inventory, error) {
	inv := newInventory()
	switch {
	case strings.HasPrefix(text, "#!") || strings.HasPrefix(text, "$ANSIBLE_VAULT") || !view.Known(text):
		return nil, errors.New("its hosts are encrypted, or come from a program")
	case isYAML(file) || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "all:"):
		value, err := decode(text)
		if err != nil {
			return nil, err
		}
		if top := variablesOf(value); top.Text("plugin") != "" {
			inv.dynamic = top
		} else {
			inv.addGroups("all", top, new(int))
		}
	default:
		inv.addSections(text)
	}
	if inv.tooMany {
		return nil, fmt.Errorf("it has more than the limit of %d hosts or groups", maxHosts)
	}
	for host := range inv.hosts {
		inv.files[host] = file
	}
	return inv, nil
}}

func (inv *inventory) addSections(text string) {
	group, section := "ungrouped", ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
		switch fields := strings.Fields(line); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[' && strings.HasSuffix(fields[0], "]"):
			group, section, _ = strings.Cut(strings.Trim(fields[0], "[]"), ":")
		case section == "children":
			inv.parents[fields[0]] = append(inv.parents[fields[0]], group)
		case section == "vars":
			name, value, _ := strings.Cut(line, "=")
			overlay(inv.groups, group, Variables{strings.TrimSpace(name): strings.Trim(value, ` "'`)})
		default:
			inv.add(group, fields[0], Parameters(line[len(fields[0]):]))
		}
	}
}

// addGroups counts the groups that it sees, as aliases can repeat them without end.
func (inv *inventory) addGroups(parent string, groups Variables, seen *int) {
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		if *seen++; *seen > maxHosts {
			inv.tooMany = true
			return
		}
		group := variablesOf(groups[name])
		inv.parents[name] = append(inv.parents[name], parent)
		overlay(inv.groups, name, variablesOf(group["vars"]))
		for host, variables := range variablesOf(group["hosts"]) {
			inv.add(name, host, variablesOf(variables))
		}
		inv.addGroups(name, variablesOf(group["children"]), seen)
	}
}

func overlay(all map[string]Variables, name string, variables Variables) {
	if all[name] == nil {
		all[name] = Variables{}
	}
	maps.Copy(all[name], variables)
}

// add adds HOST[:PORT], where HOST may hold ranges such as [01:20] or [a:f].
func (inv *inventory) add(group, entry string, variables Variables) {
	before, rest, _ := strings.Cut(entry, "[")
	bounds, after, _ := strings.Cut(rest, "]")
	if items := rangeOf(bounds); items != nil {
		for i := 0; i < len(items) && !inv.tooMany; i++ {
			inv.add(group, before+items[i]+after, variables)
		}
		return
	}
	if host, port, _ := strings.Cut(entry, ":"); strings.Count(entry, ":") == 1 {
		entry = host
		overlay(inv.hosts, host, Variables{"ansible_port": port})
	}
	overlay(inv.hosts, entry, variables)
	inv.memberships[entry] = append(inv.memberships[entry], group)
	inv.tooMany = inv.tooMany || len(inv.hosts) > maxHosts || len(inv.memberships[entry]) > maxHosts
}

// rangeOf lists all that lies between two bounds, whatever the stride.
func rangeOf(bounds string) (items []string) {
	first, rest, _ := strings.Cut(bounds, ":")
	last, _, _ := strings.Cut(rest, ":")
	low, badLow := strconv.ParseUint(first, 10, 32)
	high, badHigh := strconv.ParseUint(last, 10, 32)
	if badLow == nil && badHigh == nil {
		for n := low; n <= min(high, low+maxHosts); n++ {
			items = append(items, fmt.Sprintf("%0*d", min(len(first), 10), n))
		}
	} else if len(first) == 1 && len(last) == 1 {
		for letter := rune(first[0]); letter <= rune(last[0]); letter++ {
			items = append(items, string(letter))
		}
	}
	return items
}

// recentJoins keeps the last few results of join, which takes longer than a cached answer may, by the addresses of their parts.
var recentJoins = view.Shared[joins]{New: func() *joins { return &joins{Limit: 4} }}

type joins = bounded.Cache[string, *inventory]

// join merges the files of one run, in which a group of one may hold the groups of another.
func join(v view.View, parts []*inventory) *inventory {
	return recentJoins.Get(v).Get(fmt.Sprint(parts), func() (*inventory, int) {
		whole := newInventory()
		for _, part := range parts {
			whole.merge(part)
		}
		whole.parts, whole.names, whole.groupsOf = parts, slices.Sorted(maps.Keys(whole.hosts)), map[string][]string{}
		for _, host := range whole.names {
			whole.groupsOf[host] = whole.above(whole.memberships[host])
		}
		return whole, 1
	})
}

func (inv *inventory) merge(part *inventory) {
	for host, variables := range part.hosts {
		if inv.hosts[host] == nil {
			inv.files[host] = part.files[host]
		}
		overlay(inv.hosts, host, variables)
		inv.memberships[host] = append(inv.memberships[host], part.memberships[host]...)
	}
	for group, variables := range part.groups {
		overlay(inv.groups, group, variables)
	}
	for group, parents := range part.parents {
		inv.parents[group] = append(inv.parents[group], parents...)
	}
}

// above returns groups with those that hold them, and "all" last.
func (inv *inventory) above(groups []string) (found []string) {
	seen := map[string]bool{"all": true}
	for queue := slices.Sorted(slices.Values(groups)); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			found, queue = append(found, queue[0]), append(queue, inv.parents[queue[0]]...)
		}
	}
	return append(found, "all")
}
