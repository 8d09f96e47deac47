package hosting

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var stripe = &tool.Tool{
	Names: "stripe",
	About: "Live mode, by --live or a live key in STRIPE_API_KEY or --api-key; otherwise test mode.",
	Flags: tool.Flags{Values: "--api-key -p --project-name --config --color --log-level --device-name -d --data --stripe-account --stripe-context" +
		" -v --stripe-version -i --idempotency -e --expand -l --limit --forward-to --events"},
	Target: stripeTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "get|listen|logs|login|logout|reauth|switch|config|open|status|samples|serve|resources|whoami|docs|plugin|agent|" +
			"community, data metrics run, accounts capabilities|persons, credit_notes preview|preview_lines, " +
			"customers balance_transactions, quotes pdf", Impact: tool.Read},
		{Verbs: "post|delete|trigger|fixtures", Impact: tool.Write, Resources: provider.First},
		// Every parameter is a flag, so the operands after the operation may be any words.
		{Verbs: "** list|list_*|retrieve|retrieve_*|search|find|upcoming|create_preview", Impact: tool.Read},
		{Verbs: "** create|create_*|update|update_*|delete|delete_*|cancel|capture|confirm|attach|detach|pay|resend|resume|void_*|" +
			"finalize_*|send_*|expire|close|accept|approve|reject|reverse|refund|archive|deactivate|mark_uncollectible|add_lines|" +
			"remove_lines", Impact: tool.Write, Resources: provider.First},
	},
	Examples: tool.Examples{
		Read: []string{
			"stripe customers list --live",
			"stripe get /v1/charges --live",
			"stripe checkout sessions list_line_items cs_1 --live",
			"stripe refunds create --charge ch_1 --live --dry-run",
		},
		NonProd: []string{"stripe trigger payment_intent.succeeded", "stripe customers delete cus_1 --api-key sk_test_x --live"},
		Write: []string{
			"stripe refunds create --charge ch_1 --live",
			"stripe products create --name search --live",
			"STRIPE_API_KEY=rk_live_x stripe subscriptions cancel sub_1 --api-key sk_test_x",
		},
		Unknown: []string{`stripe customers delete cus_1 --api-key "$(pass stripe)"`},
	},
}

// stripeTarget knows that the variable beats the flag, and that either makes --live count for nothing.
func stripeTarget(c *tool.Call) target.Target {
	switch key := c.Setting("$STRIPE_API_KEY").Or(c.Setting("--api-key")); {
	case strings.Contains(key.Value, "_live_"):
		return target.Of(target.Stage, "live", "the key in "+key.Source)
	case strings.Contains(key.Value, "_test_"):
		return target.Of(target.Stage, "test", "the key in "+key.Source)
	case c.On("--live"):
		return target.Of(target.Stage, "live", "--live")
	case !view.Known(key.Value):
		return target.Target{Doubt: "the key in " + key.Source + " cannot be worked out, and may be a live one"}
	}
	return target.Of(target.Stage, "test", "no --live")
}
