package forge

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/git"
	"prodgate/envdetect/pipeline"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// everyday is the rule for work on issues, reviews and the like, which reaches no environment.
func everyday(verbs string) tool.Rule {
	return tool.Rule{Verbs: verbs, Impact: tool.Write, OnlyProduction: true, Resources: provider.None}
}

// helpOnly is the rule for -h, and for a group of commands that stands alone.
func helpOnly(groups string) tool.Rule {
	return tool.Rule{Verbs: groups, Impact: tool.Read, When: func(c *tool.Call) bool {
		return len(c.Objects) == 0 || c.Args[len(c.Args)-1] == "-h"
	}}
}

// change reports an effect that is gated only if t is known to be production.
func change(c *tool.Call, impact effect.Impact, does string, t target.Target) {
	c.Emit(effect.Effect{Impact: impact, Does: does, OnlyProduction: true, Locate: func() target.Target { return t }})
}

// push reports a change to a branch or a tag, which lands wherever that is deployed.
func push(c *tool.Call, does string, p pipeline.Push, source string) {
	c.Emit(effect.Effect{Impact: tool.Write, Does: does, OnlyProduction: true, Locate: func() target.Target {
		t := target.Of(p.Kind, p.Name, source)
		if c.Has("-R", "--repo") { // whose files are not these
			return t
		}
		return target.All(t, pipeline.Target(c.Scene(), p))
	}})
}

func changeTag(c *tool.Call, does, tag string) {
	change(c, tool.Write, tool.Phrase(does, tag), target.Of(target.GitTag, tag, ""))
}

func changeRelease(c *tool.Call) {
	switch tag := c.Object(0); c.Operand(1) {
	case "create", "new":
		push(c, tool.Phrase("publishes the release", tag), pipeline.Push{Kind: target.GitTag, Name: tag, Release: true}, "")
	case "delete":
		changeTag(c, "deletes the release", tag)
	default:
		changeTag(c, "changes the release", tag)
	}
}

func changeBranch(c *tool.Call, does string, branch envdetect.Setting) {
	if branch.Value != "" {
		does = tool.Phrase(does, branch.Value)
	}
	push(c, does, pipeline.Push{Kind: target.GitBranch, Name: branch.Value}, branch.Source)
}

// ruinBranch reports the loss of a branch's history or protection, which for
// the default branch asks even if no map lists it.
func ruinBranch(c *tool.Call, does, branch string) {
	isDefault := !view.Known(branch) || slices.Contains([]string{"main", "master", defaultBranch(c).Value}, branch)
	c.Emit(effect.Effect{
		Impact: tool.Destructive, Does: tool.Phrase(does, branch), OnlyProduction: !isDefault,
		Locate: func() target.Target { return target.Of(target.GitBranch, branch, "") },
	})
}

func defaultBranch(c *tool.Call) envdetect.Setting {
	if repo := git.Find(c.View); repo != nil && !c.Has("-R", "--repo") {
		return envdetect.Setting{Value: repo.DefaultBranch("origin"), Source: "the default branch"}
	}
	return envdetect.Setting{}
}

func currentBranch(c *tool.Call) envdetect.Setting {
	if repo := git.Find(c.View); repo != nil {
		return envdetect.Setting{Value: repo.Branch(), Source: "the current branch"}
	}
	return envdetect.Setting{}
}

var baseFact = view.TextFact("base of the new pull request")

// rememberBase notes the base that flags give a pull request. A new one has the default branch, unless something says otherwise.
func rememberBase(c *tool.Call, flags ...string) {
	line := tool.Flags{Values: "-t --title -b --body --description " + strings.Join(flags, " ")}.Compile().Parse(c.Args[1:])
	base := line.Value(flags...)
	if verb := c.Operand(1); base == "" && (verb == "create" || verb == "new") {
		base = configuredBase(c, "").Or(defaultBranch(c)).Value
	}
	if base != "" {
		c.View = baseFact.Set(c.View, "", base)
	}
}

// configuredBase returns the base that git's configuration gives a branch, or the current one for "".
func configuredBase(c *tool.Call, branch string) envdetect.Setting {
	repo := git.Find(c.View)
	if repo == nil {
		return envdetect.Setting{}
	}
	key := "branch." + cmp.Or(branch, repo.Branch()) + ".gh-merge-base"
	return envdetect.Setting{Value: repo.Config().Get(key), Source: key}
}

// merge judges a merge by its base, where this line or git's configuration says
// what that is. Otherwise it is taken for the default branch.
func merge(c *tool.Call) {
	named, _ := baseFact.Get(c.View, "")
	base := envdetect.Setting{Value: named, Source: "the base of the request made on this line"}
	base = base.Or(configuredBase(c, c.Object(0))).Or(defaultBranch(c)).
		Or(envdetect.Setting{Value: "main", Source: "taken for the default branch"})
	push(c, tool.Phrase("merges into the branch", base.Value), pipeline.Push{Kind: target.GitBranch, Name: base.Value, Merge: true}, base.Source)
}

// inEnvironment returns the rule for verbs that change a secret or a variable.
func inEnvironment(verbs string, flags ...string) tool.Rule {
	return tool.Rule{
		Verbs: verbs, Impact: tool.Write, OnlyProduction: true, Does: "changes the pipelines' setting",
		Target: tool.From(target.Stage, flags...), Resources: provider.First,
	}
}
