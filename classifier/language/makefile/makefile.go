// Package makefile works out the shell commands that GNU make would run,
// taking every target to be out of date, and hands them to the walk.
package makefile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// inherited passes the command line's variables to a nested make, as MAKEFLAGS does.
const inherited = "MAKEOVERRIDES"

// A Request is a command line of make.
type Request struct {
	Files []string
	// Folders are searched for included files, and Preamble is read before any file.
	Folders  []string
	Preamble string
	// Operands are goals and NAME=value assignments.
	Operands []string
	// DryRun prints recipes; only the lines marked "+" run.
	DryRun bool
	// EnvironmentWins is -e.
	EnvironmentWins bool
}

type run struct {
	walk    effect.Walk
	inv     effect.Invocation
	request Request

	variables  map[string]variable
	rules      map[string]*rule
	patterns   []string
	firstGoal  string
	exportsAll bool
	// exported names the variables that may be, so that a recipe need not look at all of them.
	exported map[string]bool
	// outside is make's own view as it began, and inside that view with exports, as the last recipe had them.
	outside, inside view.View
	exports         []export

	reading  []string // the files under way
	making   []string // for each target under way, the pattern whose recipe it uses, or ""
	at       *line
	depth    int  // of expansion
	doubting bool // under a condition that cannot be worked out
	failed   bool // $(error …) has ended make
	made     map[string]bool
	// doubt is the condition that alone puts the line in doubt.
	doubt condition
	// undecided are the variables with options that the expansion has met.
	undecided []string
}

// Run judges a run of make, and returns the view afterwards. The error is for a makefile that cannot be read.
func Run(walk effect.Walk, inv effect.Invocation, request Request) (view.View, error) {
	m := &run{
		walk: walk, inv: inv, request: request, at: &line{},
		variables: map[string]variable{}, rules: map[string]*rule{}, made: map[string]bool{}, exported: map[string]bool{},
	}
	goals := m.start()
	m.outside, m.inside = m.inv.View, m.inv.View
	m.read(parse("", request.Preamble))
	for file := range strings.FieldsSeq(inv.View.Getenv("MAKEFILES")) {
		m.direct(&line{operator: "-include", value: file})
	}
	for _, file := range request.Files {
		// Without a makefile, the preamble's rules still run.
		if err := m.include(file); err != nil && (len(m.rules) == 0 || !view.Absent(err)) {
			return inv.View, err
		}
	}
	if len(goals) == 0 {
		goals = strings.Fields(cmp.Or(m.valueOf(".DEFAULT_GOAL"), m.firstGoal))
	}
	if !view.Known(strings.Join(goals, "")) {
		goals = slices.Sorted(maps.Keys(m.rules))
	}
	m.exportsAll = m.exportsAll || m.rules[".EXPORT_ALL_VARIABLES"] != nil
	for _, goal := range goals {
		if r, _ := m.ruleFor(goal); m.rules[goal] == nil && len(r.recipe) == 0 { // it may be in a file that was not found
			walk.Opaque(inv)
		}
		m.make(goal)
	}
	return inv.View.After(m.inv.View), nil
}

// start sets the variables that make begins with, and returns the goals.
func (m *run) start() (goals []string) {
	v := m.inv.View
	letters, _, _ := strings.Cut(strings.TrimPrefix(v.Getenv("MAKEFLAGS"), "-"), " ")
	if m.request.EnvironmentWins || strings.Contains(letters, "e") && !strings.ContainsAny(letters, "-=") {
		for _, name := range v.Names() {
			m.variables[name] = variable{value: v.Getenv(name), simple: true, exported: true, fixed: true}
		}
	}
	var assignments []string
	for word := range strings.FieldsSeq(v.Getenv("MAKEFLAGS")) {
		if strings.Contains(word, "=") && word[0] != '-' {
			assignments = append(assignments, word)
		}
	}
	assignments = append(assignments, strings.FieldsFunc(v.Getenv(inherited), func(r rune) bool { return r == '\n' })...)
	for _, operand := range m.request.Operands {
		if strings.Contains(operand, "=") {
			assignments = append(assignments, operand)
		} else {
			goals = append(goals, targetName(operand))
		}
	}
	for _, text := range assignments {
		if l := classify(text); l.kind == assignment {
			l.overrides, l.exports = true, true
			m.assign(l)
		}
	}
	if len(assignments) > 0 {
		m.inv.View = v.Setenv(inherited, strings.Join(assignments, "\n"))
	}
	m.set("CURDIR", v.Dir())
	m.set("MAKECMDGOALS", strings.Join(goals, " "))
	return goals
}

// ruleFor returns a target's rule, completed by the first pattern rule that fits, and the stem.
func (m *run) ruleFor(target string) (r rule, stem string) {
	if own := m.rules[target]; own != nil {
		r = *own
	}
	if r.pattern != "" {
		stem, _ = stemOf(r.pattern, target)
		r.prerequisites = withStem(r.prerequisites, stem)
	}
	for _, pattern := range m.patterns {
		found, fits := stemOf(pattern, target)
		if !fits || found == "" {
			continue
		}
		general := m.rules[pattern]
		r.variables = slices.Concat(general.variables, r.variables)
		// A rule that matches anything is for goals that have no other, and none appears twice in a chain.
		hasOwn := m.rules[target] != nil
		applies := (pattern != "%" || !hasOwn && len(m.making) == 0) && (hasOwn || !slices.Contains(m.making, pattern))
		if len(r.recipe) == 0 && len(general.recipe) > 0 && applies {
			stem, r.recipe, r.pattern = found, general.recipe, pattern
			r.prerequisites = append(withStem(general.prerequisites, stem), r.prerequisites...)
		}
	}
	return r, stem
}

func withStem(patterns []string, stem string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(patterns, " "), "%", stem))
}

// targetName drops a leading "./", as make does.
func targetName(name string) string { return cmp.Or(strings.TrimPrefix(name, "./"), name) }

func (m *run) make(target string) {
	target = targetName(target)
	if m.made[target] || m.failed || !m.walk.Spend(1+len(m.making)/16) { // depth costs, so the budget bounds the stack
		return
	}
	m.made[target] = true
	r, stem := m.ruleFor(target)
	if last := m.rules[".DEFAULT"]; last != nil && m.rules[target] == nil && len(r.recipe) == 0 && !m.inv.View.IsFile(target) {
		r.recipe = last.recipe
	}
	for _, own := range r.variables { // they hold for its prerequisites too
		defer m.keep(m.expand(own.name))()
		m.assign(own)
	}
	if m.rules[".SECONDEXPANSION"] != nil {
		m.set("@", target)
		m.set("*", stem)
		r.prerequisites = strings.Fields(m.expandEachWay(strings.Join(r.prerequisites, " ")))
	}
	m.making = append(m.making, r.pattern)
	for _, prerequisite := range r.prerequisites {
		if !view.Known(prerequisite) { // mostly a list of sources
			m.walk.PassOver(m.inv)
		}
		m.make(prerequisite)
	}
	m.making = m.making[:len(m.making)-1]
	if len(r.recipe) == 0 {
		return
	}
	all := strings.Join(r.prerequisites, " ")
	first, _, _ := strings.Cut(all, " ")
	for name, value := range map[string]string{
		"@": target, "@D": path.Dir(target), "@F": path.Base(target), "*": stem, "<": first, "^": all, "+": all, "?": all,
	} {
		m.set(name, value)
	}
	m.runRecipe(r.recipe)
}

// A job is an expanded recipe.
type job struct {
	scripts []line
	view    view.View
}

func (m *run) runRecipe(recipe []line) {
	plain, jobs := eachWay(m, func() job { return m.expandRecipe(recipe) })
	if len(jobs) == 0 {
		jobs = []job{plain}
	}
	var after view.View
	for i, j := range jobs { // one of them runs
		inv := m.inv
		inv.Args, inv.View = []string{"sh"}, j.view.After(m.inv.View)
		for _, script := range j.scripts {
			ran := inv.View.After(m.walk.Shell(script.forShell(), inv).View)
			if script.perhaps {
				ran = ran.Merge(inv.View)
			}
			inv.View = ran
		}
		if left := m.inv.View.After(inv.View); i == 0 {
			after = left
		} else {
			after = after.Merge(left)
		}
	}
	m.inv.View = after
}

func (m *run) expandRecipe(recipe []line) job {
	var scripts []line
	for i := range recipe {
		m.at = &recipe[i]
		for _, command := range commandsIn(m.expand(m.at.value)) {
			text := strings.TrimLeft(command, "@-+ \t")
			if text != "" && (!m.request.DryRun || strings.Contains(command[:len(command)-len(text)], "+")) {
				scripts = append(scripts, m.at.saying(text))
			}
		}
	}
	if m.failed || len(scripts) == 0 {
		return job{view: m.inv.View}
	}
	if m.rules[".ONESHELL"] != nil {
		for _, next := range scripts[1:] {
			scripts[0].value += "\n" + next.value
		}
		scripts = scripts[:1]
	}
	return job{scripts, m.environment()}
}

// commandsIn splits an expanded recipe line, which a multi-line variable can make into several.
func commandsIn(text string) []string {
	var commands []string
	for _, part := range strings.Split(text, "\n") {
		if last := len(commands) - 1; last >= 0 && strings.HasSuffix(commands[last], `\`) {
			commands[last] += "\n" + strings.TrimPrefix(part, "\t")
		} else {
			commands = append(commands, part)
		}
	}
	return commands
}

// environment returns the view of a recipe, with the variables that are exported.
type export struct{ name, value, source string }

// environment returns a view with the variables that a recipe gets. Most get the same as the one before.
func (m *run) environment() view.View {
	names := maps.Keys(m.exported)
	if m.exportsAll {
		names = maps.Keys(m.variables)
	}
	sorted := slices.Sorted(names)
	m.walk.Spend(len(sorted) / 16)
	exports := make([]export, 0, len(sorted))
	for _, name := range sorted {
		own := m.variables[name]
		isPlain := !strings.ContainsAny(name, "@*<^+?.") && !strings.Contains(own.value, "$(1") // neither automatic nor a function
		if own.exported || m.exportsAll && isPlain {
			exports = append(exports, export{name, m.valueOf(name), own.source})
		}
	}
	if !slices.Equal(exports, m.exports) {
		m.inside, m.exports = m.outside, exports
		for _, e := range exports {
			if e.value != m.outside.Getenv(e.name) {
				m.inside = m.inside.SetenvFrom(e.name, e.value, e.source)
			}
		}
	}
	return m.inside
}
