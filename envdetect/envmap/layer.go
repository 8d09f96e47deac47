package envmap

import (
	"crypto/sha256"
	"net/netip"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A layer is what one file says, before it is known how far it is trusted.
type layer struct {
	document
	// id is new each time that a file is parsed.
	id                                     uint64
	sum                                    [sha256.Size]byte
	log                                    setting[LogDetail]
	mode                                   setting[Mode]
	localFiles, paidCalls                  setting[bool]
	environments                           []*listing
	includes, protected, paidAPIs, allowed []Entry
	tools                                  []*Tool
}

// A setting has line 0 if the file leaves it out.
type setting[T any] struct {
	value T
	line  int
}

// A listing is one layer's part of an environment.
type listing struct {
	Environment
	entries map[target.Kind][]Entry
}

var layerCount atomic.Uint64

var format = view.Format[*layer]{
	Describes: true,
	Parse:     func(path, text string) (*layer, error) { return parseLayer(path, text), nil },
	MaxSize:   1 << 20,
}

func parseLayer(path, text string) *layer {
	l := &layer{document: document{path: path}, id: layerCount.Add(1), sum: sha256.Sum256([]byte(text))}
	guard := func(s *setting[bool]) func(*yaml.Node) {
		return func(n *yaml.Node) { *s = setting[bool]{l.boolean(n, true), n.Line} }
	}
	l.read(l.root(text), fields{
		"version": func(n *yaml.Node) {
			if version, ok := l.scalar(n); ok && version.Value != "1" {
				l.complain(n.Line, "this prodgate reads version 1 of the map, not %.16q: correct it, or upgrade prodgate", version.Value)
			}
		},
		"mode": func(n *yaml.Node) { l.mode = setting[Mode]{choice(&l.document, n, modes...), n.Line} },
		"log":  func(n *yaml.Node) { l.log = setting[LogDetail]{choice(&l.document, n, Brief, Full), n.Line} },
		"guards": func(n *yaml.Node) {
			l.read(n, fields{"local_files": guard(&l.localFiles), "paid_apis": guard(&l.paidCalls)})
		},
		"include":   func(n *yaml.Node) { l.includes = append(l.includes, l.scalars(n)...) },
		"protected": func(n *yaml.Node) { l.protected = append(l.protected, l.values("", n)...) },
		"paid_apis": func(n *yaml.Node) { l.paidAPIs = append(l.paidAPIs, l.values(target.Host, n)...) },
		"allow":     func(n *yaml.Node) { l.allowed = append(l.allowed, l.scalars(n)...) },
		"environments": func(n *yaml.Node) {
			for name, body := range l.pairs(n) {
				l.environments = append(l.environments, l.readEnvironment(name, body))
			}
		},
		"tools": func(n *yaml.Node) {
			for name, body := range l.pairs(n) {
				l.tools = append(l.tools, l.readTool(name, body))
			}
		},
	})
	return l
}

func (l *layer) values(kind target.Kind, n *yaml.Node) []Entry {
	var entries []Entry
	for _, entry := range l.scalars(n) {
		var err error
		if entry.Value, err = Normalize(kind, entry.Value); err != nil {
			l.complain(entry.Line, "%v", err)
			continue
		}
		if kind == target.Network {
			entry.network = netip.MustParsePrefix(entry.Value)
		}
		entries = append(entries, entry)
	}
	return entries
}

func (l *layer) readEnvironment(name, body *yaml.Node) *listing {
	e := &listing{entries: map[target.Kind][]Entry{}}
	e.Name, e.named = name.Value, Entry{Value: name.Value, File: l.path, Line: name.Line}
	e.Production = target.TierOfName(e.Name) == target.Production
	if e.Name == "" {
		l.complain(name.Line, "an environment needs a name")
	}
	strictness := func(s *Strictness) func(*yaml.Node) {
		return func(n *yaml.Node) { *s = choice(&l.document, n, Ask, Deny) }
	}
	valid := fields{
		"production": func(n *yaml.Node) { e.Production = l.boolean(n, e.Production) },
		"write":      strictness(&e.Write), "destructive": strictness(&e.Destructive), "secrets": strictness(&e.Secrets),
		"advice":   func(n *yaml.Node) { e.Advice = l.scalars(n) },
		"routine":  func(n *yaml.Node) { e.Routine = l.scalars(n) },
		"withhold": func(n *yaml.Node) { e.Withhold = l.boolean(n, false) },
	}
	for _, kind := range Kinds {
		valid[string(kind)] = func(n *yaml.Node) { e.entries[kind] = append(e.entries[kind], l.values(kind, n)...) }
	}
	l.read(body, valid)
	return e
}

// targetKinds are the clues that a tool's flags and variables can give.
var targetKinds = []target.Kind{
	target.AWSAccount, target.AWSProfile, target.GCPProject, target.AzureSubscription, target.KubeContext,
	target.KubeNamespace, target.Host, target.Database, target.TerraformWorkspace, target.App,
}

func (l *layer) readTool(name, body *yaml.Node) *Tool {
	t := &Tool{Name: path.Base(name.Value), File: l.path, Line: name.Line}
	var variables []string
	words := func(list *[]string, prefixes ...string) func(*yaml.Node) {
		return func(n *yaml.Node) {
			for _, entry := range l.scalars(n) {
				if len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(entry.Value, p) }) {
					l.complain(entry.Line, "%.64q must begin with %s", entry.Value, strings.Join(prefixes, " or "))
				} else {
					*list = append(*list, entry.Value)
				}
			}
		}
	}
	sources := fields{}
	for _, kind := range targetKinds {
		sources[string(kind)] = func(n *yaml.Node) {
			source := TargetSource{Kind: kind}
			words(&source.From, "-", "$")(n)
			t.Targets = append(t.Targets, source)
		}
	}
	l.read(body, fields{
		"environment_flag":     words(&t.EnvironmentFrom, "-"),
		"environment_variable": words(&variables),
		"default_environment": func(n *yaml.Node) {
			entry, _ := l.scalar(n)
			t.DefaultEnvironment = entry.Value
		},
		"target":      func(n *yaml.Node) { l.read(n, sources) },
		"wraps":       func(n *yaml.Node) { t.Wraps = l.boolean(n, false) },
		"uses":        words(&t.Uses),
		"value_flags": words(&t.ValueFlags, "-"),
		"dry_run":     words(&t.DryRun, "-"),
		"read":        words(&t.Read),
		"write":       words(&t.Write),
		"destructive": words(&t.Destructive),
	})
	for _, variable := range variables {
		t.EnvironmentFrom = append(t.EnvironmentFrom, "$"+strings.TrimPrefix(variable, "$"))
	}
	return t
}
