// Package general reads a command line that no declaration covers, by the conventions
// that all command lines share. Its guesses ask, and never deny.
package general

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Maker says whose a program is, and so how far its words can be trusted.
type Maker uint8

const (
	// Installed programs keep to convention.
	Installed Maker = iota
	// Own programs are the project's. A reading word says nothing of them.
	Own
	// Launched code is the project's too, and shares the line with the words of what starts it.
	Launched
	// Declared programs have a declaration, which says nothing of this call.
	Declared
)

// A Call is an invocation that is about to be guessed at.
type Call struct {
	effect.Invocation
	Walk effect.Walk
	// Name is the program's, without its folder.
	Name     string
	Maker    Maker
	Exported *Exported

	words  []lexicon.Word
	intent lexicon.Intent
}

// Judge reports what the call may change.
func (c *Call) Judge() {
	c.words = lexicon.Words(c.Args[1:])
	c.intent = c.readIntent()
	trusted := c.Maker == Installed || c.Maker == Declared
	if c.intent.DryRun || trusted && c.intent.OnlyLooks() {
		return
	}
	remote := c.View.Remote()
	if remote != nil {
		c.report(remote.Locate, false)
	}
	if trusted && (c.intent.Sense == lexicon.Builds || c.onlyTendsThisMachine()) || !c.Walk.Spend(len(c.words)/wordsPerStep) {
		return
	}
	where := locate(c.Walk.Scene(c.View), c.words, c.variables())
	// What ships from a server ships to it. A container on this machine is only a way to run the program.
	needsTarget := (remote == nil || remote.Outside != nil) && c.needsTarget()
	switch {
	case where.production.weight >= c.leastWeight():
		c.report(func() target.Target { return where.production.target }, false)
	case where.elsewhere.weight > 0 && c.intent.Sense.Alters() && c.leastWeight() == word:
		c.report(func() target.Target { return where.elsewhere.target }, !needsTarget)
	case where.elsewhere.weight == 0 && needsTarget:
		c.report(func() target.Target {
			return target.Target{Doubt: "nothing on the line says where " + c.Name + " lands"}
		}, false)
	}
}

const wordsPerStep = 16

func (c *Call) variables() []mention {
	variables := c.Exported.in(c.View)
	for i := range variables {
		if c.Maker == Launched && variables[i].weight == choice {
			variables[i].weight = word // it chooses among the project's settings, which are read
		}
	}
	if set := c.View.UnreadSet(); set.Value != "" {
		variables = append(variables, mention{identity, at(target.Of(set.Kind, set.Value, set.Source))})
	}
	if c.Maker == Installed {
		variables = append(variables, ownVariables(c.View, c.Name)...)
	}
	return variables
}

// leastWeight returns how surely the line must name production for the call to stop.
func (c *Call) leastWeight() weight {
	switch {
	case c.Maker == Declared, c.intent.Sense == lexicon.Builds, c.Maker == Installed && workbench.Has(c.Name):
		return identity
	case c.intent.Ships, c.intent.Sense.Alters() && c.Maker != Launched:
		return word
	}
	return choice
}

// needsTarget reports whether the call must be a change to some deployed system, named or not.
func (c *Call) needsTarget() bool {
	switch {
	case c.Maker == Installed && providers.Has(c.Name):
		isFedCommands := c.HasStdin && c.intent.Sense == lexicon.NoSense
		return isFedCommands || c.intent.Sense.Alters() && !ownSettings.Has(c.subcommand()) && !c.updatesItself()
	case c.Maker == Installed && !workbench.Has(c.Name), c.Maker == Own:
		return c.intent.Ships && !c.View.IsFile(c.intent.Verb)
	}
	return false
}

func (c *Call) updatesItself() bool {
	return len(c.words) == 1 && lexicon.Set("update upgrade self-update install").Has(c.subcommand())
}

// subcommand returns the first operand.
func (c *Call) subcommand() string {
	i := slices.IndexFunc(c.words, func(w lexicon.Word) bool { return w.Flag == "" && !strings.HasPrefix(w.Text, "+") })
	if i < 0 {
		return ""
	}
	return c.words[i].Text
}

// onlyTendsThisMachine reports a program that has no use for an identity, or a verb of one that has none.
func (c *Call) onlyTendsThisMachine() bool {
	if c.Maker == Installed && !workbench.Has(c.Name) {
		return false
	}
	verb := c.subcommand()
	return c.Walk.Traits(c.Name).Has(effect.Confined) || !lexicon.IsPlain(verb) || upkeep.Has(verb)
}

func (c *Call) readIntent() lexicon.Intent {
	intent := lexicon.IntentOf(c.words)
	if statements := c.statements(); statements != "" {
		changes := slices.ContainsFunc(sql.Effects(sql.PostgreSQL, statements, nil), func(e effect.Effect) bool { return e.Impact != effect.Read })
		switch {
		case changes:
			intent.Sense, intent.Verb = lexicon.Destroys, "SQL"
		case intent.Sense == lexicon.NoSense || launching.Has(intent.Verb):
			intent.Sense = lexicon.Reads
		}
	} else if intent.Verb == "query" && c.takesUnseenText() {
		intent.Sense = lexicon.NoSense
	}
	if c.Maker == Installed && (inspectors.Has(c.Name) && !intent.Sense.Alters() || c.restoresHere(intent)) {
		return lexicon.Intent{Sense: lexicon.Reads}
	}
	// The name speaks where the arguments do not, and a reading one never outranks them.
	name := target.Words(c.spokenName())
	switch sense := lexicon.SenseOfName(name); {
	case sense.Alters() && (intent.Sense == lexicon.NoSense || lexicon.SenseOf(intent.Verb) == lexicon.Shows || c.Maker == Launched):
		intent.Sense, intent.Ships = max(sense, intent.Sense), intent.Ships || c.Maker == Launched
	case intent.Sense != lexicon.NoSense:
	case sense == lexicon.Builds:
		intent.Sense = sense
	case (sense != lexicon.NoSense || isGauge(c.Name)) && (len(name) > 1 || !lexicon.IsPlain(c.subcommand())):
		intent.Sense = lexicon.Reads
	}
	return intent
}

// restoresHere reports a restore into a folder of the caller's, which only reads its source.
func (c *Call) restoresHere(intent lexicon.Intent) bool {
	return intent.Verb == "restore" && c.View.Remote() == nil && slices.ContainsFunc(c.words, func(w lexicon.Word) bool {
		return lexicon.Set("target dest destination output output-dir").Has(w.Key()) && strings.IndexAny(w.Text, "/.") == 0
	})
}

// spokenName returns the program's name or, for launched code, its script's.
func (c *Call) spokenName() string {
	name := c.Name
	if c.Maker == Launched {
		at := slices.IndexFunc(c.Args, IsScript)
		if at < 0 {
			return ""
		}
		name = path.Base(c.Args[at])
	}
	if c.Maker == Declared {
		return ""
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// IsScript reports whether a file's name is that of a script.
func IsScript(name string) bool {
	return lexicon.Set(".sh .bash .zsh .py .rb .js .mjs .cjs .ts .php .pl .ps1 .exs .go .jar").Has(path.Ext(name))
}

// isGauge reports a name such as iostat, pgtop or lsmod.
func isGauge(name string) bool {
	return strings.HasSuffix(name, "stat") || strings.HasSuffix(name, "top") && !strings.HasSuffix(name, "stop") || strings.HasSuffix(name, "info")
}

// statements returns the SQL among the call's arguments and its input.
func (c *Call) statements() string {
	var found []string
	for _, w := range c.words {
		if lexicon.IsSQL(w.Text) && !texts.Has(w.Key()) {
			found = append(found, w.Text)
		} else if path.Ext(w.Text) == ".sql" && c.Maker == Installed && lexicon.IntentOf(c.words).Verb == "query" {
			found = append(found, c.View.Text(w.Text))
		}
	}
	if lexicon.IsSQL(c.Stdin) {
		found = append(found, c.Stdin)
	}
	return strings.Join(found, "\n;\n")
}

func (c *Call) takesUnseenText() bool {
	return c.HasStdin || slices.ContainsFunc(c.words, func(w lexicon.Word) bool { return w.Flag == "" && strings.HasPrefix(w.Text, view.Unknown) })
}

func (c *Call) report(locate func() target.Target, onlyProduction bool) {
	e := effect.Effect{
		Impact: effect.CannotTell, Operation: c.Name, Does: "runs " + c.Name + ", whose impact prodgate cannot tell,",
		Locate: locate, OnlyProduction: onlyProduction,
	}
	if c.intent.Sense.Alters() && c.Maker != Launched {
		e.Operation = strings.TrimSpace(c.Name + " " + c.intent.Verb)
		e.Does = "runs " + e.Operation + ", which looks like a change,"
		e.Details = []string{"this is a guess from the word \"" + cmp.Or(c.intent.Verb, c.Name) + "\": the map can describe " + c.Name + " under tools"}
		if c.Maker != Own {
			e.Impact, e.MayDestroy = effect.Write, c.intent.Sense >= lexicon.Deletes || c.intent.Ships || launching.Has(c.intent.Verb)
		}
	}
	c.Walk.Report(c.Invocation, e)
}
