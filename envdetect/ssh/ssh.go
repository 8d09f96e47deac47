// Package ssh finds the host behind an SSH destination, and the hosts on the
// way there, as OpenSSH would. It runs no Match exec and no ProxyCommand.
package ssh

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// maxHops ends a chain of jump hosts that leads back to itself.
const maxHops = 8

// Options are what a command line says besides the destination.
type Options struct {
	// File replaces the user's and the system's configuration.
	File string
	// Directives come before any file's, and of each keyword the first wins.
	Directives []Directive
}

// A Host is a destination once its configuration is applied.
type Host struct {
	// Alias is the name as typed, and Name the one that is dialled.
	Alias, Name, Port, User string
	// Jumps are the destinations on the way, nearest first.
	Jumps         []string
	Forwards      []Forward
	RemoteCommand string

	file     string
	proxySet bool
	// conditional says that a Match block that cannot be judged would move the connection.
	conditional bool
}

// Resolve applies the options and the configuration to [user@]host or ssh://[user@]host[:port].
func Resolve(v view.View, destination string, options Options) Host {
	h := Host{file: options.File}
	for _, directive := range options.Directives {
		h.apply(directive)
	}
	user, alias, port := split(destination)
	h.Alias, h.User, h.Port = alias, cmp.Or(h.User, user), cmp.Or(h.Port, port)
	uncertain := false
	visit := func(directive Directive) (applies bool) {
		switch directive.Keyword {
		case "host":
			uncertain = false
			return matchesAny(directive.Args, alias)
		case "match":
			applies, uncertain = h.matches(v, directive.Args)
			return applies
		}
		if !uncertain {
			h.apply(directive)
		} else if directive.Keyword == "hostname" && h.Name == "" || strings.HasPrefix(directive.Keyword, "proxy") && !h.proxySet {
			h.conditional = true
		}
		return true
	}
	eachDirective(v, cmp.Or(options.File, v.Home(".ssh", "config")), v.Home(".ssh"), alias, nil, visit)
	if options.File == "" {
		eachDirective(v, "/etc/ssh/ssh_config", "/etc/ssh", alias, nil, visit)
	}
	h.Name, h.Port = strings.ToLower(cmp.Or(h.Name, alias)), cmp.Or(h.Port, "22")
	h.Name = strings.ReplaceAll(h.Name, "%h", strings.ToLower(alias))
	return h
}

func split(destination string) (user, host, port string) {
	host, isURL := strings.CutPrefix(destination, "ssh://")
	if isURL {
		host, _, _ = strings.Cut(host, "/")
	}
	if at := strings.LastIndexByte(host, '@'); at >= 0 {
		user, host = host[:at], host[at+1:]
	}
	host, port = target.SplitAddress(host, port)
	return user, host, port
}

func (h *Host) apply(directive Directive) {
	value := directive.Args[0]
	switch directive.Keyword {
	case "hostname":
		h.Name = cmp.Or(h.Name, strings.ReplaceAll(value, "%h", cmp.Or(h.Alias, "%h")))
	case "port":
		h.Port = cmp.Or(h.Port, value)
	case "user":
		h.User = cmp.Or(h.User, value)
	case "remotecommand":
		h.RemoteCommand = cmp.Or(h.RemoteCommand, value)
	case "localforward":
		if forward, ok := parseForward(strings.Join(directive.Args, ":")); ok {
			h.Forwards = append(h.Forwards, forward)
		}
	case "dynamicforward": // a proxy, which leads to the server itself
		h.Forwards = append(h.Forwards, Forward{Listen: value[strings.LastIndexByte(value, ':')+1:]})
	case "proxyjump", "proxycommand":
		switch {
		case h.proxySet, value == "none":
		case directive.Keyword == "proxyjump":
			h.Jumps = strings.Split(value, ",")
		default:
			h.Jumps = jumpsIn(value)
		}
		h.proxySet = true
	}
}

// jumpsIn finds the host in a ProxyCommand of the usual form, ssh -W %h:%p HOST.
func jumpsIn(command string) []string {
	words := strings.Fields(strings.TrimPrefix(command, "exec "))
	if len(words) == 0 || !strings.HasSuffix(words[0], "ssh") {
		return nil
	}
	for i := 1; i < len(words); i++ {
		if word := words[i]; word[0] != '-' {
			return []string{word}
		} else if len(word) == 2 && strings.Contains(ValueFlags, word) {
			i++
		}
	}
	return nil
}

// ValueFlags are the flags of ssh that take a value.
const ValueFlags = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"

// matches judges the criteria of a Match line. One that would need a program or the network is uncertain.
func (h *Host) matches(v view.View, criteria []string) (applies, uncertain bool) {
	for len(criteria) > 0 {
		criterion, negated := strings.CutPrefix(strings.ToLower(criteria[0]), "!")
		criteria = criteria[1:]
		holds := true
		if !slices.Contains([]string{"all", "canonical", "final"}, criterion) && len(criteria) > 0 {
			subject, known := map[string]string{
				"host": cmp.Or(h.Name, h.Alias), "originalhost": h.Alias,
				"user": cmp.Or(h.User, v.Getenv("USER")), "localuser": v.Getenv("USER"),
			}[criterion]
			holds = matchesAny(strings.Split(strings.ToLower(criteria[0]), ","), strings.ToLower(subject))
			if criteria = criteria[1:]; !known {
				uncertain = true
				continue
			}
		}
		if holds == negated {
			return false, false
		}
	}
	return true, uncertain
}

// Target returns the host that a destination reaches with no further options.
func Target(s envdetect.Scene, destination string) target.Target {
	return Resolve(s.View, destination, Options{}).Target(s)
}

// Target returns the host, reached through its jump hosts.
func (h Host) Target(s envdetect.Scene) target.Target { return h.target(s, maxHops) }

func (h Host) target(s envdetect.Scene, hops int) target.Target {
	source := ""
	if !strings.EqualFold(h.Alias, h.Name) {
		source = `ssh host "` + h.Alias + `"`
	}
	var via []target.Target
	for _, jump := range h.Jumps[:min(len(h.Jumps), hops)] {
		if jump != h.Alias {
			via = append(via, Resolve(s.View, jump, Options{File: h.file}).target(s, hops/2))
		}
	}
	if len(via) > 0 { // the last of them looks the name up, so its localhost is meant
		s = s.In(s.View.On(&view.Remote{Locate: func() target.Target { return via[len(via)-1] }}))
	}
	t := s.Host(h.Name, h.Port, source)
	if t.Via = append(t.Via, via...); source != "" && t.Local == "" {
		t = t.With(target.Host, strings.ToLower(h.Alias), "an ssh alias")
		t.Label = h.Alias + " → " + t.Label
	}
	if h.conditional {
		t.Doubt = "a Match block in the ssh configuration, which prodgate does not run, may redirect " + h.Alias
	}
	return t
}

// SplitPath splits an operand of scp or rsync, [user@]host:path, and reports whether it is remote.
func SplitPath(operand string) (destination, path string, remote bool) {
	for _, scheme := range []string{"scp://", "sftp://"} {
		if rest, ok := strings.CutPrefix(operand, scheme); ok {
			destination, path, _ = strings.Cut(rest, "/")
			return strings.TrimSuffix(destination, ":"), path, true
		}
	}
	from := max(strings.Index(operand, "]:"), 0)
	colon := from + strings.IndexByte(operand[from:], ':')
	if colon <= 0 || strings.Contains(operand[:colon], "/") {
		return "", operand, false
	}
	return operand[:colon], operand[colon+1:], true
}
