package cloud

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
)

var s3cmd = &tool.Tool{
	Names: "s3cmd",
	About: "The keys and host in its flags or ~/.s3cfg, or else the ambient AWS account.",
	Flags: tool.Flags{
		Abbreviates: true, Help: "-h",
		Values: `-c --config --access_key --secret_key --access_token --host --host-bucket --region --bucket-location --exclude
			--exclude-from --rexclude --include --include-from --rinclude --files-from -m --mime-type --add-header --storage-class
			--max-delete --acl-grant --expiry-days --expiry-prefix`,
		Switches: "--recursive --dry-run --delete-removed --delete-after --delete-after-fetch --acl-public",
	},
	Target: s3cmdTarget,
	DryRun: func(c *tool.Call) bool {
		// The others, rb among them, take the flag and go ahead.
		const heeding lexicon.Set = `put get del rm restore sync cp mv modify fixbucket setacl setpolicy delpolicy setcors delcors
			setlifecycle dellifecycle`
		return c.On("-n", "--dry-run") && heeding.Has(c.Verb)
	},
	Rules: []tool.Rule{
		{Verbs: "get", When: func(c *tool.Call) bool { return len(c.Objects) == 1 }, Then: func(c *tool.Call) {
			provider.URLs.Copy(c, provider.Transfer{Recursive: true, Moves: c.On("--delete-after-fetch")}, c.Object(0), ".")
		}},
		{Verbs: "put|get|cp|mv|sync", Then: func(c *tool.Call) {
			provider.URLs.Copy(c, provider.Transfer{
				Recursive: c.Verb == "sync" || c.On("-r", "--recursive"), Moves: c.Verb == "mv" || c.On("--delete-after-fetch"),
				Prunes: c.On("--delete-removed"),
			}, c.Objects...)
		}},
		{Verbs: "ls|la|du|info|sign|signurl|multipart|listmp|get*|ws-info|cflist|cfinfo|cfinvalinfo", Impact: tool.Read},
		{Verbs: "accesslog", When: tool.Lacks("--no-access-logging", "--access-logging-target-prefix"), Impact: tool.Read},
		{Verbs: "del|rm", Then: func(c *tool.Call) { provider.URLs.Remove(c, c.On("-r", "--recursive"), c.Objects...) }},
		{Verbs: "rb", Then: provider.URLs.Changes(tool.Destructive, "deletes the bucket")},
		{Verbs: "*", When: s3cmdDisarms, Then: provider.URLs.Changes(tool.Destructive, "removes a protection from")},
		{Verbs: "expire", When: func(c *tool.Call) bool { return c.Value("--expiry-days") == "1" && c.Value("--expiry-prefix") == "" },
			Then: provider.URLs.Changes(tool.Destructive, "expires within a day every object in")},
		{Verbs: "mb|modify|restore|expire|set*|del*|ws-*|abortmp|accesslog|payer|cf*|fixbucket",
			Then: provider.URLs.Changes(tool.Write, "changes")},
	},
	Examples: tool.Examples{
		Read:    []string{"s3cmd ls s3://corp-main-assets", "s3cmd del -r -n s3://corp-main-assets", "s3cmd accesslog s3://corp-main-assets"},
		NonProd: []string{"s3cmd --host localhost:9000 rb s3://uploads"},
		Write: []string{
			"s3cmd put drafts/idea.txt s3://corp-main-assets/",
			"s3cmd get --delete-after-fetch s3://corp-main-assets/a.png",
			"s3cmd setacl -P s3://corp-main-assets/a.png",
		},
		Destructive: []string{
			"s3cmd del --rec --force s3://corp-main-assets",
			"s3cmd --host=s3.main.corp.example rb --dry-run s3://uploads",
			"s3cmd setversioning s3://corp-main-assets disable",
			"s3cmd setacl --acl-public s3://corp-main-assets",
			"echo 'host_base = $STORE' > s3cfg; STORE=s3.main.corp.example s3cmd -c s3cfg rb s3://uploads",
		},
	},
}

func s3cmdDisarms(c *tool.Call) bool {
	switch c.Verb {
	case "setversioning":
		return c.Object(1) == "disable"
	case "setblockpublicaccess": // whichever of the four blocks is not listed is lifted
		return strings.Count(c.Object(1), ",") < 3
	case "accesslog":
		return c.On("--no-access-logging")
	case "setacl":
		return c.On("-P", "--acl-public") && provider.URLs.IsBucket(c, c.Object(0))
	}
	return false
}

func s3cmdTarget(c *tool.Call) target.Target {
	config, _ := inifile.Load(c.View, cmp.Or(c.Setting("-c", "--config", "$S3CMD_CONFIG").Value, c.View.Home(".s3cfg")))
	setting := func(flag, key string) (value string) {
		for _, section := range config { // s3cmd takes no notice of their names
			value = cmp.Or(section.Values[key], value)
		}
		if variable, ok := strings.CutPrefix(value, "$"); ok {
			value = c.View.Getenv(variable)
		}
		return cmp.Or(c.Value(flag), value)
	}
	return aws.Target(c.Scene(), aws.Query{
		Keys: aws.Keys{ID: setting("--access_key", "access_key"), Secret: setting("--secret_key", "secret_key"),
			Token: setting("--access_token", "access_token")},
		Endpoint: envdetect.Setting{Value: cmp.Or(setting("--host", "host_base"), "s3.amazonaws.com"), Source: "s3cmd's host"},
	})
}
