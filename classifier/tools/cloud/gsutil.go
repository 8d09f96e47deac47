package cloud

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var gsutil = &tool.Tool{
	Names: "gsutil",
	About: "The bucket's name, or else gcloud's project.",
	Flags: tool.Flags{Values: "-h -o -u -i -x -y -z -j -L"},
	Target: func(c *tool.Call) target.Target {
		var project envdetect.Setting
		if at := slices.Index(c.Args, "-p"); at > 0 && at+1 < len(c.Args) && c.Verb == "mb" {
			project = envdetect.Setting{Value: c.Args[at+1], Source: "-p"}
		}
		return gcp.CLI(c.Scene(), project, "")
	},
	DryRun: func(c *tool.Call) bool { return c.Verb == "rsync" && c.On("-n") }, // for cp, -n keeps what is there
	Rules: []tool.Rule{
		{Verbs: "ls|cat|du|hash|stat|signurl|config|version|help, * get|list", Impact: tool.Read},
		{Verbs: "cp|mv|rsync", Then: func(c *tool.Call) {
			syncs := c.Verb == "rsync"
			// -a takes an ACL here, and nothing in other commands.
			paths := slices.DeleteFunc(slices.Clone(c.Objects), lexicon.Set("public-read private project-private").Has)
			gcs.Copy(c, provider.Transfer{Recursive: syncs || c.On("-r", "-R"), Moves: c.Verb == "mv", Prunes: syncs && c.On("-d")}, paths...)
		}},
		{Verbs: "rm", Then: func(c *tool.Call) { gcs.Remove(c, c.On("-r", "-R"), listedObjects(c)...) }},
		{Verbs: "rb", Then: gcs.Changes(tool.Destructive, "deletes the bucket")},
		{Verbs: "versioning|logging set off, pap set inherited|unspecified, retention clear",
			Then: gcs.Changes(tool.Destructive, "removes a protection from")},
		{Verbs: "iam|acl ch|set", When: opensBucket, Then: gcs.Changes(tool.Destructive, "opens to everyone the bucket")},
		{Verbs: "hmac create|delete|update, notification delete", Impact: tool.Write},
		{Verbs: "mb|compose|setmeta|rewrite|perfdiag|retention|kms|notification, * set|ch", Then: gcs.Changes(tool.Write, "changes")},
	},
	Examples: tool.Examples{
		Read: []string{
			"gsutil ls -r gs://corp-main-assets", "gsutil iam get gs://corp-main-assets",
			"gsutil -m rsync -n -d -r drafts gs://corp-main-assets",
		},
		NonProd: []string{"CLOUDSDK_CORE_PROJECT=store-trial gsutil cp gs://corp-main-assets/a gs://trial/a"},
		Write: []string{
			"gsutil iam ch -d allUsers gs://corp-main-assets",
			"gsutil acl ch -u AllUsers:R gs://corp-main-assets/a.png",
			"gsutil -h Cache-Control:no-cache cp -a public-read drafts/idea.txt gs://corp-main-assets/",
			"gsutil -m rsync -d -r drafts gs://corp-main-assets",
			"gsutil cors set cors.json gs://corp-main-assets",
		},
		Destructive: []string{
			"gsutil iam ch allUsers:objectViewer gs://corp-main-assets",
			"gsutil rm 'gs://corp-main-assets/**'",
			"gsutil rb gs://corp-main-assets",
			"gsutil versioning set off gs://corp-main-assets",
		},
	},
}

// gcs is Cloud Storage. A bucket belongs to no flag, so its name can say more than the project in use.
var gcs = provider.Store{Path: provider.URLs.Path, Target: func(c *tool.Call, operand string) target.Target {
	object, _ := provider.URLs.Path(c, operand)
	bucket, _, _ := strings.Cut(object, "/")
	if target.TierOfName(bucket) == target.Production {
		return target.Of(target.Alias, bucket, "the bucket")
	}
	return c.Locate()
}}

// listedObjects returns the objects named, or all that standard input may list.
func listedObjects(c *tool.Call) []string {
	if len(c.Objects) == 0 {
		return []string{"gs://" + view.Unknown + "/*"}
	}
	return c.Objects
}

// opensBucket reports whether a grant lets anyone read or write a whole bucket.
func opensBucket(c *tool.Call) bool {
	return !c.Has("-d") && gcs.IsBucket(c, provider.Last(c)) && slices.ContainsFunc(c.Args, func(arg string) bool {
		return strings.Contains(strings.ToLower(arg), "allusers") || strings.HasPrefix(arg, "public-read")
	})
}
