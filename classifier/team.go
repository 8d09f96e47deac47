package classifier

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/database"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// teamTool returns the declaration that the map gives a program, or nil. It is
// judged as well as a built-in one of the same name, so it can only add effects.
func (w *walk) teamTool(inv effect.Invocation, name string) *tool.Tool {
	layers := w.Scene(inv.View).Map.Tools[name]
	if len(layers) == 0 {
		return nil
	}
	return &tool.Tool{Names: name, Harmless: true, Flags: tool.Flags{Raw: true}, Judge: func(c *tool.Call) {
		base := tools.Lookup(name)
		for _, layer := range layers {
			declared := TeamTool(layer, base)
			if wrapping, wraps := wrappedBy(layer, c); wraps {
				own := declared.NewCall(w, c.Child(wrapping.Own...))
				c.Adopt(wrapping.RunIn(w, c.Invocation, wrappedView(own, layer)))
			} else {
				declared.Run(w, c.Invocation)
			}
			base = cmp.Or(base, declared)
		}
	}}
}

// wrappedBy returns the command that a team's wrapper runs: what follows "--", or else a known program.
func wrappedBy(entry *envmap.Tool, c *tool.Call) (general.Wrapping, bool) {
	if !entry.Wraps {
		return general.Wrapping{}, false
	}
	if end := slices.Index(c.Args, "--"); end > 0 && end+1 < len(c.Args) {
		return general.Wrapping{Own: c.Args[:end], Command: c.Args[end+1:]}, true
	}
	return general.Unwrap(c.Walk, c.Invocation)
}

// wrappedView returns what a team's wrapper hands to its command.
func wrappedView(c *tool.Call, entry *envmap.Tool) view.View {
	v, handed := c.View, false
	var named target.Clue
	for _, source := range entry.Targets {
		switch setting := teamSetting(c, source.From); {
		case setting.Value == "":
		case source.Kind == target.AWSProfile:
			v, handed = v.Setenv("AWS_PROFILE", setting.Value).Unsetenv("AWS_ACCESS_KEY_ID"), true
		case source.Kind == target.GCPProject:
			v, handed = v.Setenv("CLOUDSDK_CORE_PROJECT", setting.Value), true
		case source.Kind == target.KubeContext:
			// In a file of its own, so that the choice ends with the command.
			kubeconfig := cmp.Or(v.Getenv("KUBECONFIG"), v.Home(".kube", "config"))
			own := "/" + c.Name + "/kubeconfig"
			v, handed = kube.UseContext(v.Setenv("KUBECONFIG", own+string(filepath.ListSeparator)+kubeconfig), own, setting.Value), true
		default:
			named = target.Clue{Kind: source.Kind, Value: setting.Value, Source: setting.Source}
		}
	}
	if stage := teamStage(c, entry, !handed); named.Value == "" {
		named = target.Clue{Kind: target.Stage, Value: stage.Value, Source: stage.Source}
	}
	switch {
	case named.Value == "":
		return v
	case handed:
		return v.WithUnreadSet(c.Name+" may set more variables", named)
	}
	return general.WithCredentials(v, c.Name, named)
}

// teamSetting is Call.Setting, with $1 to $9 for the operands.
func teamSetting(c *tool.Call, sources []string) envdetect.Setting {
	setting := c.Setting(sources...)
	for _, source := range sources {
		if len(source) == 2 && source[0] == '$' && source[1] >= '1' && source[1] <= '9' {
			setting = setting.Or(envdetect.Setting{Value: c.Operand(int(source[1] - '1')), Source: "operand " + source[1:]})
		}
	}
	return setting
}

// teamStage returns the environment that a call chooses. With no flag or variable for it, an operand may be its name.
func teamStage(c *tool.Call, entry *envmap.Tool, orDefault bool) envdetect.Setting {
	stage := teamSetting(c, entry.EnvironmentFrom)
	if len(entry.EnvironmentFrom) == 0 {
		var strictest *envmap.Environment
		for _, operand := range c.Operands {
			if environment := c.Scene().Map.Environment(operand); environment != nil && (strictest == nil || environment.StricterThan(strictest)) {
				strictest, stage = environment, envdetect.Setting{Value: operand, Source: "an operand"}
			}
		}
	}
	if orDefault {
		return stage.Or(envdetect.Setting{Value: entry.DefaultEnvironment, Source: "the tool's default in the map"})
	}
	return stage
}

// TeamTool turns a map's entry into a declaration. If base already declares the
// program, the entry takes over its flags and target, and says nothing of the
// verbs that it does not list as changes.
func TeamTool(entry *envmap.Tool, base *tool.Tool) *tool.Tool {
	t := &tool.Tool{Names: entry.Name, About: aboutTeamTool(entry), DryRun: tool.Flag(entry.DryRun...)}
	t.Target = func(c *tool.Call) target.Target { return teamTarget(c, entry) }
	if base != nil {
		t.Flags = base.Flags
		t.Flags.Raw, t.Flags.Leading = false, false
		t.DryRun = func(c *tool.Call) bool { return c.On(entry.DryRun...) || base.DryRun != nil && base.DryRun(c) }
		if base.Target != nil && len(teamSources(entry))+len(entry.Uses) == 0 && entry.DefaultEnvironment == "" {
			t.Target = base.Target
		}
	}
	t.Flags.Values += " " + strings.Join(slices.Concat(entry.ValueFlags, teamSources(entry)), " ")
	for _, name := range entry.Uses {
		if used := tools.Lookup(name); used != nil {
			t.Flags.Values += " " + used.Flags.Values
		}
	}
	t.Rules = teamRules(entry)
	if base != nil {
		t.Harmless = true
		t.Rules = append(t.Rules, tool.Rule{Verbs: "**", Then: func(*tool.Call) {}})
	} else {
		t.Rules = append(t.Rules, tool.Rule{Verbs: "", Impact: tool.CannotTell, When: func(c *tool.Call) bool { return !c.Has("-h") }})
	}
	return t
}

// teamRules puts the most specific verbs first, and of equals the most harmful.
func teamRules(entry *envmap.Tool) []tool.Rule {
	type verb struct {
		words, flags []string
		impact       effect.Impact
	}
	var verbs []verb
	for impact, phrases := range [...][]string{tool.Read: entry.Read, tool.Write: entry.Write, tool.Destructive: entry.Destructive} {
		for _, phrase := range phrases {
			v := verb{impact: effect.Impact(impact)}
			for word := range strings.FieldsSeq(strings.ReplaceAll(phrase, ",", " ")) {
				if strings.HasPrefix(word, "-") {
					v.flags = append(v.flags, word)
				} else if phrase != "*" {
					v.words = append(v.words, word)
				}
			}
			verbs = append(verbs, v)
		}
	}
	slices.SortStableFunc(verbs, func(a, b verb) int {
		return cmp.Or(cmp.Compare(len(b.words)+len(b.flags), len(a.words)+len(a.flags)), cmp.Compare(b.impact, a.impact))
	})
	rules := make([]tool.Rule, len(verbs))
	for i, v := range verbs {
		extended := slices.ContainsFunc(verbs[:i], func(longer verb) bool {
			return len(longer.words) > len(v.words) && slices.Equal(longer.words[:len(v.words)], v.words)
		})
		patterns := "**"
		if phrase := strings.Join(v.words, " "); phrase != "" {
			patterns = phrase + ", * " + phrase // an environment's name may come first
		}
		rules[i] = tool.Rule{Verbs: patterns, Impact: v.impact, When: func(c *tool.Call) bool {
			if len(c.Operands)-len(c.Objects) > len(v.words) && c.Scene().Map.Environment(c.Operand(0)) == nil {
				return false
			}
			mayBeLonger := extended && !view.Known(c.Object(0))
			return !mayBeLonger && !slices.ContainsFunc(v.flags, func(flag string) bool { return !c.On(flag) })
		}}
		if v.impact != tool.Read {
			rules[i].Then = checkHandedIdentity
		}
	}
	return rules
}

// checkHandedIdentity keeps a flag that says staging from clearing a production
// identity that the same line hands the program.
func checkHandedIdentity(c *tool.Call) {
	if len(c.View.Handed()) > 0 && c.Scene().Place(c.Locate()).Tier == target.NonProduction {
		c.Walk.Opaque(c.Child(c.Args[0]))
	}
}

func teamSources(entry *envmap.Tool) []string {
	sources := slices.Clone(entry.EnvironmentFrom)
	for _, source := range entry.Targets {
		sources = append(sources, source.From...)
	}
	return sources
}

func aboutTeamTool(entry *envmap.Tool) string {
	ways := teamSources(entry)
	for _, name := range entry.Uses {
		ways = append(ways, "as "+name+" finds it")
	}
	if entry.DefaultEnvironment != "" {
		ways = append(ways, "by default "+entry.DefaultEnvironment)
	}
	return "From the map. Its target: " + cmp.Or(strings.Join(ways, ", "), "not given") + "."
}

func teamTarget(c *tool.Call, entry *envmap.Tool) target.Target {
	var spots []target.Target
	var names []target.Clue
	for _, name := range entry.Uses {
		spots = append(spots, borrowedTarget(c, name))
	}
	for _, source := range entry.Targets {
		setting := teamSetting(c, source.From)
		if spot, ok := spotOf(c.Scene(), source.Kind, setting); ok {
			spots = append(spots, spot)
		} else {
			names = append(names, target.Clue{Kind: source.Kind, Value: setting.Value, Source: setting.Source})
		}
	}
	stage := teamStage(c, entry, len(spots) == 0)
	t := target.All(spots...)
	for _, clue := range append(names, target.Clue{Kind: target.Stage, Value: stage.Value, Source: stage.Source}) {
		t = t.With(clue.Kind, clue.Value, clue.Source)
		t.Label = cmp.Or(t.Label, clue.Value)
	}
	return t
}

// spotOf follows a setting to what it stands for, as a profile does to its
// account. A profile, context, project or subscription that is not set is the ambient one.
func spotOf(s envdetect.Scene, kind target.Kind, setting envdetect.Setting) (target.Target, bool) {
	switch kind {
	case target.AWSProfile:
		return aws.Target(s, aws.Query{Profile: setting}), true
	case target.KubeContext:
		return kube.Target(s, kube.Settings{Context: setting}), true
	case target.GCPProject:
		return gcp.CLI(s, setting, ""), true
	case target.AzureSubscription:
		return azure.CLI(s, setting), true
	case target.Host:
		if database.IsConnectionString(setting.Value) {
			return database.Target(s, setting.Value, setting.Source), true
		} else if setting.Value != "" {
			return s.URL(setting), true
		}
	}
	return target.Target{}, false
}

// borrowedTarget returns where a built-in tool would land with the call's flags.
func borrowedTarget(c *tool.Call, name string) target.Target {
	used := tools.Lookup(name)
	if used == nil || used.Target == nil {
		return target.Target{Doubt: "the map says that " + c.Name + " uses " + name + ", whose target prodgate does not know"}
	}
	args := []string{name}
	for _, option := range c.Options {
		if option.HasValue {
			args = append(args, option.Name+"="+option.Value)
		}
	}
	return used.NewCall(c.Walk, c.Child(args...)).Locate()
}
