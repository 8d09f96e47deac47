// Package owncode judges a project's own code, which is not read, by what the project's configuration names.
package owncode

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

// Code is a run of the project's code.
type Code struct {
	reach.Run
	// Operation is as in effect.Effect. What ends the phrase "runs …".
	Operation, What string
	// Also is what a framework's own lookup found.
	Also target.Target
	// KnowsDatabase says that Also is certainly the application's database, in place of any other.
	KnowsDatabase bool
	// IsRelational says that Also is an SQL database, beside which the application may have a document store.
	IsRelational bool
	// Builds marks a program that is named for building, checking or generating code, and so reaches nothing.
	Builds bool
	// Command is the framework's command that runs, if it may be one of the project's.
	Command Command
	// isToldDryRun says that a dry-run flag is on, which counts only if the program's source knows of one.
	isToldDryRun bool
	// migration holds the words of a program that is named for migrating or resetting.
	migration []string
}

const (
	buildingWords lexicon.Set = `build compile lint linter format fmt typecheck gen generate codegen docs doc bundle minify prettier
		rubocop brakeman phpstan psalm phpcs phpcbf fixer rector importmap assets sass i18n translations postinstall prepare`
	// makingWords are the building words that are also said of data, and mannerWords say only how a thing is built.
	makingWords lexicon.Set = "generate gen build prepare compile format bundle"
	mannerWords lexicon.Set = "check fix changed staged watch"
	codeWords   lexicon.Set = `client types type code api openapi swagger schema docs doc mocks proto css scss sass js assets icons
		licenses locales messages translate translations i18n lint`
	dataWords      lexicon.Set = "db database data seed seeds user users invoice invoices report reports index cache key keys token sitemap"
	migratingWords lexicon.Set = "migrate migration migrations"
)

// OnlyBuilds reports whether a task's or a program's names say that it builds, checks or generates code, and nothing else.
func OnlyBuilds(names ...string) bool {
	words := target.Words(strings.Join(names, " "))
	if strings.HasPrefix(names[0], "make:") { // the usual prefix of scaffolds
		return true
	}
	isOther := func(word string) bool {
		return !buildingWords.Has(word) && (dataWords.Has(word) || lexicon.SenseOf(word).Alters())
	}
	// What is made must itself be code: generate_payouts is no generator, and format_addresses no formatter.
	namesObject := slices.ContainsFunc(words, func(word string) bool { return !buildingWords.Has(word) && !mannerWords.Has(word) })
	isCode := !makingWords.HasAny(words...) || !namesObject || codeWords.HasAny(words...)
	return buildingWords.HasAny(words...) && !slices.ContainsFunc(words, isOther) && isCode
}

// Program returns the code of a file or a folder that is run with arguments.
func Program(language reach.Language, args []string) Code {
	if len(args) == 0 {
		args = []string{"."}
	}
	name := strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
	if name == "main" || name == "index" || name == "__main__" {
		name = filepath.Base(filepath.Dir(args[0]))
	}
	code := Code{Run: reach.Run{Language: language, Entry: args[0]}, Operation: filepath.Base(args[0]), What: "the project's code"}
	for i, arg := range args[1:] {
		flag := args[i] + " " + arg
		isChosen := args[i] == "-c" || strings.Contains(flag, "-conf") || strings.Contains(flag, "-env") || strings.Contains(flag, "-settings")
		if isChosen || lexicon.Set("server serve start run").Has(args[i]) {
			code.Arguments = append(code.Arguments, arg)
		}
	}
	words := target.Words(name)
	if len(args) > 1 && !strings.ContainsAny(args[1], "/.") {
		code.Builds = OnlyBuilds(args[1]) && !migratingWords.HasAny(words...) || args[1] == "--help" && filepath.Ext(args[0]) == ""
		words = append(words, target.Words(strings.Join(args[1:min(len(args), 3)], " "))...)
	}
	code.Builds = code.Builds || OnlyBuilds(name)
	code.isToldDryRun = isToldDryRun(args[1:])
	code.Tests = lexicon.Set("test tests spec").HasAny(target.Words(name)...)
	if migratingWords.HasAny(words...) && !lexicon.Set("create new make generate status list").HasAny(words...) && !code.Tests {
		code.migration = words
	}
	return code
}

func isToldDryRun(args []string) bool {
	return lexicon.Set("--dry-run --dry-run=true").HasAny(args...) && lexicon.IntentOf(lexicon.Words(args)).DryRun
}

func knowsDryRun(source string) bool {
	return strings.Contains(source, `--dry-run"`) || strings.Contains(source, "--dry-run'")
}

// Judge reports what the code reaches, and whether any of it is reason to stop.
func Judge(walk effect.Walk, inv effect.Invocation, code Code) (stops bool) {
	if code.Builds {
		return false
	}
	walk.OwnCode(inv, code.Tests) // a dry run too is unread code, from which credentials may be withheld
	if code.isToldDryRun && knowsDryRun(inv.View.Text(code.Entry)) {
		return false
	}
	scene, least := walk.Scene(inv.View), target.Production
	if code.migration != nil {
		least = target.Unknown
	}
	found := reach.Stopping(scene, code.Run, least)
	if len(found.Servers) > 0 && reach.ServesOnlyPages(scene, inv.Args) {
		found.Servers = nil
	}
	// The source is sought only where it can change the answer.
	if code.Command.Name != "" && (len(found.Servers)+len(found.Identities) > 0 || scene.Place(code.Also).Tier == target.Production) {
		if code.Command.isHarmless(inv.View) {
			return false
		}
	}
	report := func(t target.Target, how, ambient string) {
		walk.Report(inv, effect.Effect{
			Impact: effect.CannotTell, Operation: code.Operation, Does: "runs " + code.What + " " + how, Ambient: ambient,
			OnlyProduction: true, Locate: func() target.Target { return t },
		})
		stops = stops || scene.Place(t).Tier == target.Production
	}
	var databases, others []target.Target
	for _, server := range found.Servers {
		if !server.IsDatabase {
			others = append(others, server.Target(scene))
		} else if !code.KnowsDatabase || code.IsRelational && server.Scheme == "mongodb" {
			databases = append(databases, server.Target(scene))
		}
	}
	// Variables that cannot be read may name anything, and their set's name may say what.
	if len(code.Also.Clues) > 0 || code.Also.Label != "" || inv.View.UnreadSet().Value != "" {
		databases = append(databases, code.Also)
	}
	if code.migration != nil && len(databases) > 0 {
		e := Migration(scene, target.All(databases...), code.migration)
		e.Operation, stops = code.Operation, true
		walk.Report(inv, e)
	} else if len(databases) > 0 {
		report(target.All(databases...), "against its database", "")
	}
	if len(others) > 0 {
		report(target.All(others...), "against a server that its configuration names", "")
	}
	for _, identity := range found.Identities {
		report(identity.Locate(), "through its "+identity.Of+" client", identity.Ambient)
	}
	return stops
}
