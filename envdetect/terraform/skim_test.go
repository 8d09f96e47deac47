package terraform

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

// listed gives each block with the known values of its own attributes, in any order.
func listed(blocks hcl.Blocks) (lines []string) {
	for _, b := range blocks {
		line, attributes := b.Type+" "+strings.Join(b.Labels, " "), blockOf(b.Body)
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			if !strings.Contains(name, ".") {
				line += " " + name + "=" + constants().text(attributes[name])
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func agreeWithParser(t *testing.T, text string) {
	whole, err := parseBody("a.tf", text)
	if err != nil {
		return
	}
	blocks, rest := skim(text)
	others, err := parseBody("a.tf", rest)
	if err != nil {
		return // the whole is then parsed
	}
	types := maps.Clone(skimmedLabels)
	types["provider"] = 1
	if got, want := listed(append(blocks, blocksOf(others, types)...)), listed(blocksOf(whole, types)); !slices.Equal(got, want) {
		t.Errorf("%s\n got %q\nwant %q", text, got, want)
	}
}

var awkwardModules = []string{
	"locals {\n  a = \"}\" # }\n  /* b = 1\n*/ c = \"${\"x\"}$${\\\"\" // {\n}\nprovider \"aws\" {}",
	"resource \"a\" \"b\" {\n  c = <<-E\n}\n\"\n  E\n  d { e = 1 }\n}\nvariable v { default = [\n\"a\",\n\"b\"] } # }",
	"# locals {\nmodule \"m\" {\nsource = \"%{ if true }./a%{ endif }\"\nx = 1 == 1\n}\n",
	"variable \"v\" {\n  validation {\n    default = 1\n  }\n  default = <<E\na\nE\n}",
}

func TestAwkwardModulesAreSkimmed(t *testing.T) {
	for _, text := range awkwardModules {
		if blocks, rest := skim(text); blocks == nil || strings.Contains(rest, "=") {
			t.Errorf("%s\nleaves %q to the parser", text, rest)
		}
	}
}

func TestWhatHasNoSoundEndIsLeftToTheParser(t *testing.T) {
	for _, text := range []string{"locals {", "locals { a = ( }", "locals { a = \"}", "locals {\na = <<E\n}", "locals {} /*", "locals {}}"} {
		if _, err := parseModule("a.tf", text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func FuzzSkim(f *testing.F) {
	for _, seed := range awkwardModules {
		f.Add(seed)
	}
	f.Fuzz(agreeWithParser)
}
