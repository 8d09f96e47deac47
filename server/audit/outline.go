package audit

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/redact"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
)

const (
	omitted = "…"
	// maxPrograms bounds an outline, and verbReach the operands among which a verb is sought.
	maxPrograms, verbReach = 64, 4
	// everydayVerbs are those of builders and package managers, whose declarations need not list them.
	everydayVerbs lexicon.Set = "add bench build check ci clean compose exec fmt format generate init install lint remove run serve " +
		"start sync test update vet"
)

// Outline returns the programs and verbs of an action, without its arguments. A word
// after the first is kept only if prodgate knows it, so that none can be a secret.
func Outline(action classifier.Action, effects []effect.Effect) string {
	var text string
	switch action := action.(type) {
	case classifier.Command:
		text = outlineCommand(action, effects)
	case classifier.MCPCall:
		text = strings.TrimSpace(action.Server + " " + action.Tool)
	default:
		text = Text(action)
	}
	return clip(redact.Secrets(text))
}

func outlineCommand(command classifier.Command, effects []effect.Effect) string {
	var operations, calls []string
	for i := range effects {
		if operation := knownOperation(&effects[i]); !slices.Contains(operations, operation) {
			operations = append(operations, operation)
		}
	}
	file := parse(command)
	if file == nil {
		return strings.Join(append(operations, omitted), "; ")
	}
	verbs := lexicon.Set(strings.Join(operations, " "))
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && len(calls) < maxPrograms {
			calls = append(calls, outlineCall(call.Args, verbs))
		}
		return true
	})
	return strings.Join(calls, "; ")
}

// parse returns nil for a line that is not a POSIX shell's. Its depth is bounded, since it has passed.
func parse(command classifier.Command) *syntax.File {
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(command.Text), "")
		if err == nil && !command.PowerShell {
			return file
		}
	}
	return nil
}

func outlineCall(args []*syntax.Word, verbs lexicon.Set) string {
	words := []string{args[0].Lit()}
	if words[0] == "" {
		return omitted
	}
	declared, operands := tools.Lookup(tool.ProgramName(words[0])), 0
	for _, arg := range args[1:] {
		word := arg.Lit()
		if !strings.HasPrefix(word, "-") {
			operands++
		}
		switch {
		case operands > verbReach || word == "" || word[0] == '-':
			word = omitted
		case verbs.Has(word) || everydayVerbs.Has(word) || declaresVerb(declared, word):
		case isDeclaredName(word): // a program that this one may run
			declared, operands = tools.Lookup(word), 0
		default:
			word = omitted
		}
		words = append(words, word)
	}
	return strings.Join(slices.Compact(words), " ")
}

// isDeclaredName is stricter than Lookup, which allows any version after a name.
func isDeclaredName(word string) bool {
	declared := tools.Lookup(word)
	return declared != nil && lexicon.Set(declared.Names).Has(word)
}

func declaresVerb(declared *tool.Tool, word string) bool {
	return declared != nil && slices.ContainsFunc(declared.Rules, func(rule tool.Rule) bool {
		return strings.Contains(rule.Verbs, word) &&
			slices.Contains(strings.FieldsFunc(rule.Verbs, func(r rune) bool { return strings.ContainsRune(" ,|\n\t", r) }), word)
	})
}

// knownOperation leaves out the words that were only guessed to be a verb.
func knownOperation(e *effect.Effect) string {
	if e.Impact == effect.CannotTell {
		program, _, _ := strings.Cut(e.Operation, " ")
		return program
	}
	return e.Operation
}

// BriefEffects is Effects without what comes from a command's arguments, other than its target and local paths.
func BriefEffects(effects []effect.Effect) []Effect {
	effects = slices.Clone(effects)
	for i := range effects {
		if e := &effects[i]; e.Kind != effect.Loss {
			e.Operation = knownOperation(e)
			e.Does, e.Resources = "runs "+e.Operation, nil
		}
	}
	return Effects(effects)
}
