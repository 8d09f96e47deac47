package files

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var prodgate = &tool.Tool{
	Names:    "prodgate",
	About:    "The gate itself: an agent may look, but only a person approves, or changes what it knows.",
	Flags:    tool.Flags{Values: "--for --to --since --target"},
	Harmless: true,
	Judge:    judgeProdgate,
	Rules: []tool.Rule{
		{Verbs: "grant list", Impact: tool.Read},
		{Verbs: "grant revoke", Then: changesGate(tool.Write, "ends a grant that the user gave")},
		{Verbs: "approve|grant", Then: changesGate(tool.Destructive, "gives an approval, which only the user may do")},
		{Verbs: "install|uninstall, daemon install|uninstall", When: tool.Flag("--dry-run"), Impact: tool.Read},
		{Verbs: "install|uninstall", Then: changesGate(tool.Write, "changes the registration of prodgate's hook")},
		{Verbs: "init, map add", Then: changesGate(tool.Write, "changes one of prodgate's maps")},
		{Verbs: "daemon stop|install|uninstall", Then: changesGate(tool.Write, "stops or replaces prodgate's daemon")},
		{Verbs: "trash", When: tool.Flag("--purge"), Then: changesGate(tool.Write, "deletes for good what prodgate has kept")},
		{Verbs: "trash", Then: func(c *tool.Call) { local.Of(c).Trash(c.Objects...) }},
		// Which files an entry holds is not known here, and a map may be among them.
		{Verbs: "restore", When: tool.Flag("--force", "-f"), Then: changesGate(tool.Write, "overwrites files with what prodgate has kept")},
		{Verbs: "check|status|statusline|log|why|replay|test|tools|doctor|plan|restore|map|daemon", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Allow: []string{
			"prodgate status --json", "prodgate check 'prodgate approve 1'", "prodgate trash drafts .env", `prodgate trash "$(pick)"`,
			"prodgate restore drafts", "prodgate grant list", "prodgate approve --help", "prodgate daemon status",
		},
		Ask: []string{
			"prodgate uninstall", "prodgate map add staging hosts db.elsewhere.example", "prodgate init", "prodgate daemon stop",
			"prodgate trash .prodgate.yaml", "prodgate trash ~/.local/state/prodgate", "prodgate trash --purge abc", "prodgate $(pick) 1",
		},
		Deny: []string{"prodgate approve 4417", "./bin/prodgate grant production --for 1h", "prodgate trash ~"},
	},
}

func judgeProdgate(c *tool.Call) {
	switch {
	case c.Has("-h"):
	case !view.Known(c.Operand(0)):
		changesGate(tool.Write, "runs a command of prodgate's that cannot be worked out")(c)
	default:
		c.ApplyRules()
	}
}

func changesGate(impact effect.Impact, does string) func(*tool.Call) {
	return func(c *tool.Call) {
		c.Emit(effect.Effect{Kind: effect.Gate, Impact: impact, Does: does, Resources: c.Objects})
	}
}
