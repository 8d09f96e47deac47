// Package general reads a command line that no declaration covers, by the conventions
// that all command lines share. Its guesses ask, and never deny.
package general

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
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
	// NoTask says that the operands of Launched code are no order: they choose tests, or are a method's arguments.
	NoTask bool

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
	where := locate(c.Walk.Scene(c.View), c.words, c.surroundings())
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

// chosenFact holds, by program, the production target that an earlier part of the line pointed it at.
var chosenFact = envdetect.SpotFact("target that an undeclared program has chosen")

// After returns the view once a call that Judge has read has logged in to production, switched to it or opened a tunnel to it.
func (c *Call) After() view.View {
	verb := c.intent.Verb
	isProxy := c.intent.Sense == lexicon.NoSense && slices.Contains(c.Args, "proxy")
	if !lexicon.Choosing.Has(verb) && !lexicon.Tunnelling.Has(verb) && !isProxy || workbench.Has(c.Name) {
		return c.View
	}
	where := locate(c.Walk.Scene(c.View), c.words, c.surroundings())
	chosen := func() target.Target { return where.production.target }
	switch {
	case where.production.weight == 0:
		return c.View
	case !lexicon.Choosing.Has(verb):
		return envdetect.WithTunnel(c.View, view.Unknown, chosen)
	case slices.Contains(c.Args, "k8s"), lexicon.Set("kube kubernetes kubeconfig clusters").HasAny(target.Words(strings.Join(c.Args, " "))...):
		return kube.AddContext(c.View, "", view.Unknown, chosen)
	}
	return chosenFact.Set(c.View, c.Name, &envdetect.Spot{Locate: chosen})
}

// surroundings returns what the line says beside the call's own words.
func (c *Call) surroundings() []mention {
	variables := c.Exported.in(c.View)
	for i := range variables {
		if c.Maker == Launched && variables[i].weight == choice {
			variables[i].weight = word // it chooses among the project's settings, which are read
		}
	}
	if set := c.View.UnreadSet(); set.Value != "" && !c.setsTheVariables() {
		variables = append(variables, mention{identity, at(target.Of(set.Kind, set.Value, set.Source))})
	}
	if chosen, ok := chosenFact.Get(c.View, c.Name); ok && c.intent.Sense.Alters() {
		variables = append(variables, mention{word, at(chosen.Locate())})
	}
	if c.Maker == Installed {
		variables = append(variables, ownVariables(c.View, c.Name)...)
	}
	if stage := c.firstOperand(); stage == "prod" || c.Walk.Scene(c.View).Map.Environment(stage) != nil {
		variables = append(variables, mention{choice, at(target.Of(target.Stage, stage, "its first word"))})
	}
	if c.Maker == Installed && c.intent.Sense.Alters() { // a switched context, and a file of variables, matter only to a change
		if kube.CurrentContext(c.View, "") != kube.CurrentContext(c.View.Original(), "") && c.View.Remote() == nil {
			variables = append(variables, mention{word, func(s envdetect.Scene) target.Target { return kube.Target(s, kube.Settings{}) }})
		}
		for _, name := range c.View.Handed() {
			if c.View.Source(name) == "" {
				continue
			} else if m := mentionInVariable(envdetect.Setting{Value: c.View.Getenv(name), Source: name}); m.weight > word {
				variables = append(variables, m)
			}
		}
	}
	return variables
}

// firstOperand returns the word with which many programs, and most scripts, are given their environment, or "".
func (c *Call) firstOperand() string {
	script := slices.IndexFunc(c.Args, IsScript)
	switch {
	case c.Maker == Installed && len(c.Args) > 2:
		return c.Args[1]
	case (c.Maker == Own || c.Maker == Launched) && !c.NoTask && script >= 0 && script+1 < len(c.Args):
		if !strings.Contains(c.Args[script], "build") && !lexicon.Set("webpack rollup vite bundle compile").HasAny(target.Words(c.Args[script])...) {
			return c.Args[script+1] // to a builder it is only a mode
		}
	}
	return ""
}

// setsTheVariables reports the unread code of eval "$(login prod)", which is what sets the variables, and no user of them.
func (c *Call) setsTheVariables() bool {
	if c.Origin == nil || c.Origin.Parent == nil || view.Known(c.Origin.Text) {
		return false
	}
	return strings.Contains(c.View.UnreadVariables(), "`"+c.Origin.Parent.Text+"`")
}

// leastWeight returns how surely the line must name production for the call to stop.
func (c *Call) leastWeight() weight {
	switch {
	case c.Maker == Declared && !c.Walk.Traits(c.Name).Has(effect.Deployed), c.intent.Sense == lexicon.Builds, c.Maker == Installed && workbench.Has(c.Name):
		return identity
	case c.intent.Ships, c.intent.Sense.Alters() && c.Maker != Launched, c.Maker == Launched && c.task().Sense.Alters():
		return word
	}
	return choice
}

// needsTarget reports whether the call must be a change to some deployed system, named or not.
func (c *Call) needsTarget() bool {
	switch {
	case c.Maker == Installed && providers.Has(c.Name):
		isFedCommands := c.HasStdin && c.intent.Sense == lexicon.NoSense
		triesAScript := c.intent.Verb == "run" && slices.ContainsFunc(c.Args, IsScript)
		return isFedCommands || c.intent.Sense.Alters() && !ownSettings.Has(c.subcommand()) && !c.updatesItself() && !triesAScript
	case c.Maker == Installed && !workbench.Has(c.Name), c.Maker == Own:
		return c.intent.Ships && !c.View.IsFile(c.intent.Verb)
	case c.Maker == Launched:
		task := c.task()
		isForData := dataTasks.HasAny(target.Words(strings.Join(c.Args, " "))...) // the project's configuration says where that lands
		return task.Ships && !task.OnlyLooks() && !isForData && !c.View.IsFile(task.Verb) && !c.View.IsDir(task.Verb)
	}
	return false
}

// task returns what Launched code is told to do, once the words that only start it are set aside.
func (c *Call) task() lexicon.Intent {
	if c.NoTask {
		return lexicon.Intent{}
	}
	return lexicon.IntentOf(slices.DeleteFunc(slices.Clone(c.words), func(w lexicon.Word) bool {
		return w.Flag == "--" || w.Flag == "" && launching.Has(w.Text)
	}))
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
	verb := c.subcommand()
	if c.Maker == Installed {
		return workbench.Has(c.Name) && (!c.intent.Sense.Alters() || upkeep.Has(verb))
	}
	return c.Walk.Traits(c.Name).Has(effect.Confined) || !lexicon.IsPlain(verb) || upkeep.Has(verb)
}

func (c *Call) report(locate func() target.Target, onlyProduction bool) {
	e := effect.Effect{
		Impact: effect.CannotTell, Operation: c.Name, Does: "runs " + c.Name + ", whose impact prodgate cannot tell,",
		Locate: locate, OnlyProduction: onlyProduction,
	}
	if c.intent.Sense.Alters() && c.Maker != Launched {
		e.Operation = strings.TrimSpace(c.Name + " " + c.intent.Verb)
		e.Does = "runs " + e.Operation + ", which looks like a change,"
		guess := tool.Phrase("this is a guess from the word", cmp.Or(c.intent.Verb, c.Name))
		e.Details = []string{guess + ": the map can describe " + c.Name + " under tools"}
		if c.Maker != Own {
			e.Impact, e.MayDestroy = effect.Write, c.intent.Sense >= lexicon.Deletes || c.intent.Ships || launching.Has(c.intent.Verb)
		}
	}
	c.Walk.Report(c.Invocation, e)
}
