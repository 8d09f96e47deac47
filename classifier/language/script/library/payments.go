package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
)

// paymentLibraries move money, so a key that cannot be worked out is a doubt.
const paymentLibraries = `stripe razorpay braintree square squareup paypalrestsdk paypalserversdk @paypal/paypal-server-sdk mollie
	@mollie/api-client Adyen @adyen/api-library paddle_billing @paddle/paddle-node-sdk gocardless_pro gocardless-nodejs chargebee`

// payment evaluates a call of a payment service's client, whose key says whether it is live.
func payment(c *Call) value {
	const moving lexicon.Set = "capture confirm pay void finalize sale reverse mark"
	method := c.method()
	if lexicon.Set("configure set_api_key set_access_token").Has(method) {
		c.settings[c.Callee.Root()] = c.Arguments
		return c.handle()
	}
	verb, _, _ := strings.Cut(Kebab(method), "-")
	if sense, _ := senseOf(method); !sense.Alters() && !moving.Has(verb) || strings.HasSuffix(method, "_preview") {
		return c.handle()
	}
	mode, isKnown := c.keyMode()
	if !isKnown {
		mode.Doubt = "the key of " + c.Callee.Root() + " cannot be worked out, and may be a live one"
	}
	name := strings.ReplaceAll(c.Callee.Parent.Method(), "[]", "record") + "." + method
	c.Report(c.Node, effect.Effect{
		Impact: effect.Write, Operation: c.Callee.Root() + " " + method, Does: "calls " + name + " at " + c.Callee.Root(),
		Locate: func() target.Target { return mode },
	})
	return c.handle()
}

// keyMode returns the stage that the key or the environment of the callee's client shows: sk_live_…, Environment.Sandbox.
func (c *Call) keyMode() (mode target.Target, isKnown bool) {
	given := []value{c.Option("api_key", "apiKey")}
	for _, args := range []*arguments{c.client(), c.Defaults(c.Callee.Root())} {
		if args != nil && (args != c.client() || makesClient(c.Callee)) {
			given = append(append(given, args.Positional...), args.Named)
		}
	}
	for _, v := range given {
		var stage, source string
		script.Search(v, func(part value) bool {
			stage, source = c.stageOf(part)
			return stage != ""
		})
		if stage != "" {
			return target.Of(target.Stage, stage, source), true
		}
	}
	return target.Target{}, false
}

// makesClient reports that the first call on the way to x made a client, and not a request.
func makesClient(x *external) bool {
	first, _, _ := strings.Cut(x.Name, "(")
	_, method, isMember := strings.Cut(first, ".")
	return !isMember || isConstructor(method[strings.LastIndexByte(method, '.')+1:])
}

func (c *Call) stageOf(v value) (stage, source string) {
	if x, isExternal := v.(*external); isExternal && x.Args != nil && len(x.Name) < 100 { // a configuration, as in Braintree
		v = cmp.Or(x.Args.Option("environment"), x.Args.Arg(0))
	}
	if x, isExternal := v.(*external); isExternal && strings.Contains(x.Name, "Environment") {
		return strings.ToLower(x.Method()), x.Name
	}
	named := strings.ToLower(script.Text(script.Field(v, "environment", "mode")))
	if lexicon.Set("live production test sandbox").Has(named) {
		return named, "the client's environment"
	}
	key, _ := v.(string)
	for _, stage := range []string{"live", "test", "sdbx"} {
		if prefix, _, holds := strings.Cut(key, stage+"_"); holds &&
			(prefix == "" && len(key) > 24 || len(prefix) < 5 && strings.HasSuffix(prefix, "_")) {
			return strings.Replace(stage, "sdbx", "sandbox", 1), "the key in " + c.sourced(key).Source
		}
	}
	return "", ""
}
