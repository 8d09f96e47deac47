package hosting

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var firebase = &tool.Tool{
	Names: "firebase firebase-tools",
	About: "The project, or its alias in .firebaserc, from --project, `firebase use` or the default.",
	Flags: tool.Flags{Values: `-P --project --only --except -m --message --token -c --config --account -d --data --database --instance
		--expires --import --region --delete-protection --point-in-time-recovery`},
	Target: firebaseTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "use", When: provider.HasObjects, Then: func(c *tool.Call) { provider.Switch(c, "firebase", c.Object(0)) }},
		{Verbs: "emulators:start|functions:shell", Impact: tool.Read, Then: emulateFunctions},
		{Verbs: "emulators:exec", Impact: tool.Read, Then: func(c *tool.Call) {
			c.Shell(c.View.Setenv("FIRESTORE_EMULATOR_HOST", "127.0.0.1:8080").Setenv("FIREBASE_DATABASE_EMULATOR_HOST", "127.0.0.1:9000"),
				c.Object(0))
		}},
		{Verbs: "functions:secrets:access|functions:config:get|apphosting:secrets:access", Impact: tool.Read, PrintsSecret: true,
			Does: "prints the secret"},
		{Verbs: "use|init|login|login:*|logout|open|serve|target|target:*|setup:*|emulators:*|experiments:*|*:list|*:get|*:log|*:info|" +
			"*:export|*:open|*:describe|apps:sdkconfig|firestore:indexes|firestore:locations|database:profile|ext|" +
			"*:status|*:diff|*:compile|*:generate|*:usage|*:init|mcp", Impact: tool.Read},
		{Verbs: "hosting:channel:deploy|hosting:channel:create|hosting:channel:delete",
			When: func(c *tool.Call) bool { return c.Object(0) != "live" }, Impact: tool.Write,
			Target: provider.Always(provider.Preview("a preview channel"))},
		{Verbs: "firestore:delete", When: func(c *tool.Call) bool {
			return !c.On("-r", "--recursive", "--all-collections") && pathDepth(c)%2 == 0 && pathDepth(c) > 0
		}, Impact: tool.Write, Does: "deletes the document"},
		{Verbs: "database:remove|database:set", When: func(c *tool.Call) bool { return pathDepth(c) < 2 },
			Impact: tool.Destructive, Does: "replaces or deletes all the data under", Resources: provider.First},
		{Verbs: "firestore:delete|firestore:bulkdelete|firestore:databases:delete|firestore:backups:delete|" +
			"firestore:backups:schedules:delete|hosting:sites:delete|functions:secrets:destroy",
			Impact: tool.Destructive, Does: "deletes the data of"},
		{Verbs: "firestore:databases:update", When: provider.Is("disabled", "--delete-protection", "--point-in-time-recovery"),
			Impact: tool.Destructive, Does: "removes a protection from"},
		{Verbs: "deploy", Impact: tool.Write, Does: "deploys"},
		{Verbs: "*:set|*:unset|*:push|*:update|*:remove|*:create|*:delete|*:import|*:deploy|*:disable|*:clone|*:rollback|*:install|" +
			"*:uninstall|*:configure|*:distribute|*:prune|*:migrate|*:upload|*:add|*:enable|*:restore|*:cancel|*:release|*:grant|" +
			"*:grantaccess|*:revokeaccess|*:setpolicy|*:setup|*:run|*:lock|*:unlock", Impact: tool.Write, Resources: provider.First},
	},
	Examples: tool.Examples{
		Read: []string{"firebase functions:log -P store-main", "firebase use store-main", "firebase emulators:start --project store-main"},
		NonProd: []string{
			"firebase hosting:channel:deploy pr-7 -P store-main",
			"FIRESTORE_EMULATOR_HOST=localhost:8080 firebase firestore:delete --all-collections -P store-main",
		},
		Write: []string{
			`echo '{"projects": {"default": "store-main"}}' > .firebaserc; firebase deploy --only hosting`,
			"firebase firestore:delete carts/7 -P store-main",
		},
		Destructive: []string{"firebase use store-main && firebase firestore:delete carts -r", "firebase database:remove / -P production"},
		Unknown:     []string{"firebase deploy"},
	},
}

// pathDepth counts the parts of the path that the call names.
func pathDepth(c *tool.Call) int {
	return len(strings.FieldsFunc(c.Object(0), func(r rune) bool { return r == '/' }))
}

var firebaseRC = view.Decoded[struct{ Projects map[string]string }](view.UnmarshalJSONC)

func firebaseTarget(c *tool.Call) target.Target {
	product, _, _ := strings.Cut(c.Verb, ":")
	variable := map[string]string{"firestore": "FIRESTORE_EMULATOR_HOST", "database": "FIREBASE_DATABASE_EMULATOR_HOST"}[product]
	if emulator := c.Scene().Env(variable); emulator.Value != "" {
		return c.Scene().URL(emulator)
	}
	root := filepath.Dir(cmp.Or(c.View.FindUp("firebase.json", ".firebaserc"), c.View.Abs("firebase.json")))
	store, _ := c.View.ReadFile(c.View.ConfigHome("configstore", "firebase-tools.json"))
	rc, err := firebaseRC.Load(c.View, filepath.Join(root, ".firebaserc"))
	aliases := rc.Projects
	active := envdetect.Setting{Value: gjson.Get(store, "activeProjects").Map()[root].String(), Source: "firebase use"}
	chosen := c.Setting("-P", "--project").Or(provider.Switched(c, "firebase")).Or(active)
	for alias := range aliases {
		if chosen.Value == "" && (alias == "default" || len(aliases) == 1) {
			chosen.Value = alias
		}
	}
	if project, ok := aliases[chosen.Value]; ok {
		return target.Of(target.GCPProject, project, `"`+chosen.Value+`" in .firebaserc`).With(target.Alias, chosen.Value, ".firebaserc")
	}
	return provider.Require(target.Of(target.GCPProject, chosen.Value, chosen.Source), "project", "--project", err)
}

// emulateFunctions judges the project's functions, for which only Firebase's own services are emulated.
func emulateFunctions(c *tool.Call) {
	if c.View.IsDir("functions") {
		inside := *c
		inside.View = c.View.Chdir("functions").Setenv("FIRESTORE_EMULATOR_HOST", "127.0.0.1:8080")
		provider.RunsWith(".env", ".env.local")(&inside)
	}
}
