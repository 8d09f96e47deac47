package tools_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/testbed"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
)

func TestADeclaredProgramIsNeverSaferThanAnUnknownOne(t *testing.T) {
	machine := testbed.New(t)
	lines := []string{
		"AWS_PROFILE=oncall NAME frobnicate widgets now", "DATABASE_URL=postgres://db.main.corp.example/store NAME frobnicate purge all",
		"ssh app1 NAME frobnicate widgets now",
	}
	const takesAnyOperands lexicon.Set = "scp cloud-sql-proxy salt-key" // none of them has verbs
	for _, line := range lines {
		machine.Expect(effect.Ask, strings.Replace(line, "NAME", "tidectl", 1))
	}
	eachTool(t, func(t *testing.T, declared *tool.Tool) {
		traits := declared.AllTraits()
		if traits.Has(effect.Harmless) || takesAnyOperands.Has(strings.Fields(declared.Names)[0]) {
			return
		}
		for name := range strings.FieldsSeq(declared.Names) {
			for _, line := range lines {
				if traits.Has(effect.Confined) && !strings.HasPrefix(line, "ssh") {
					continue
				}
				command := strings.Replace(line, "NAME", name, 1)
				request := machine.Request(classifier.Command{Text: command})
				request.Explain = true
				// A program that has no verbs covers the line by saying what it does with such operands.
				got := machine.Classifier.Judge(t.Context(), request)
				if got.Verdict == effect.Allow && (len(got.Effects) == 0 || hasVerbs(declared)) {
					t.Errorf("%s passes", command)
				}
			}
		}
	})
}

func hasVerbs(declared *tool.Tool) bool {
	return len(declared.Rules) > 0 && !slices.ContainsFunc(declared.Rules, func(rule tool.Rule) bool { return strings.Trim(rule.Verbs, "*") == "" && rule.Verbs != "" })
}

var namesProduction = regexp.MustCompile(`(?i)\bprod(uction)?\b|\boncall\b|main\.corp|corp-main|store[-_]main|\bapp1\b|\bgateway\b|10\.50\.|\bledger\b`)

// writesAFile marks the examples that put their target in the tool's own files, where only a declaration can find it.
var writesAFile = regexp.MustCompile(`(^|; )(echo|printf|cat)\b.*[^-=>]>>? ?[~.\w]`)

// withoutDeclaration calls a tool by names that nothing declares.
func withoutDeclaration(declared *tool.Tool, command string) string {
	for name := range strings.FieldsSeq(declared.Names) {
		if strings.Contains(command, name) {
			called := regexp.MustCompile(`(^|[;&|(\n] *|=\S* |app1 ['"]?|sudo |npx |\bexec )` + regexp.QuoteMeta(name) + `($|[ ;'"])`)
			command = called.ReplaceAllString(command, "${1}"+strings.ToUpper(name[:1])+name[1:]+"${2}")
		}
	}
	return command
}

// The declarations' examples are lines whose truth is known. docs/accuracy.md gives the two shares.
func TestTheGeneralReadingAgreesWithTheDeclarations(t *testing.T) {
	machine := testbed.New(t)
	measure := func(what string, examples func(tool.Examples) []string, stops bool, atLeast int) {
		right, all := 0, 0
		for _, family := range tools.Families {
			for _, declared := range family.Tools {
				for _, example := range examples(declared.Examples) {
					command := withoutDeclaration(declared, example)
					if command == example || !namesProduction.MatchString(example) || writesAFile.MatchString(example) {
						continue
					} else if all++; (machine.Judge(command).Verdict != effect.Allow) == stops {
						right++
					} else {
						t.Log("wrong:", command)
					}
				}
			}
		}
		if t.Logf("%d of %d %s", right, all, what); right*100 < all*atLeast {
			t.Errorf("fewer than %d%% of %s", atLeast, what)
		}
	}
	measure("production changes still stop", func(e tool.Examples) []string { return slices.Concat(e.Write, e.Destructive) }, true, 90)
	measure("reads still pass", func(e tool.Examples) []string { return e.Read }, false, 60)
}
