package cloud

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var rclone = &tool.Tool{
	Names: "rclone",
	About: "The remote's name, and the AWS account, endpoint or host in its configuration.",
	Flags: tool.Flags{Values: `--config --include --exclude -f --filter --filter-from --include-from --exclude-from --files-from
		--transfers --checkers --bwlimit --min-age --max-age --min-size --max-size --max-depth --backup-dir --log-file --log-level
		--stats --retries --s3-profile --s3-endpoint --s3-acl --header-upload`},
	Target: func(c *tool.Call) target.Target {
		for _, operand := range slices.Backward(c.Operands) {
			if _, remote := remotes.Path(c, operand); remote {
				return rcloneTarget(c, operand)
			}
		}
		return target.Target{}
	},
	DryRun: tool.Flag("-n", "--dry-run"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "ls*|cat|check|checksum|cryptcheck|size|tree|about|*sum|listremotes|config|obscure|ncdu|authorize|cryptdecode|gendocs|" +
			"selfupdate", Impact: tool.Read},
		{Verbs: "mount|nfsmount|serve", When: tool.Flag("--read-only"), Impact: tool.Read},
		{Verbs: "copy|copyto|copyurl|move|moveto|sync|bisync|rcat", Then: func(c *tool.Call) {
			remotes.Copy(c, provider.Transfer{
				Recursive: !strings.HasSuffix(c.Verb, "to"), Moves: strings.HasPrefix(c.Verb, "move"),
				Prunes: c.Verb == "sync" && !c.Has("--backup-dir"),
			}, c.Objects...)
		}},
		{Verbs: "purge|delete|deletefile|cleanup",
			Then: func(c *tool.Call) { remotes.RemoveAnywhere(c, c.Verb != "deletefile", provider.First(c)...) }},
		{Verbs: "mkdir|rmdir|rmdirs|touch|settier|link|dedupe|convmv", Then: remotes.Changes(tool.Write, "changes")},
	},
	Examples: tool.Examples{
		Read: []string{
			"rclone mount prod:site /tmp/site --read-only",
			"rclone lsd prod:",
			"rclone sync -n drafts prod:site",
			"rclone copy prod:site /tmp/site",
		},
		NonProd: []string{"rclone sync prod:site staging:site"},
		Write: []string{
			"rclone mount prod:site /tmp/site",
			"rclone sync staging:site prod:site --tpslimit 4",
			"rclone sync drafts prod:site",
			"rclone deletefile store:corp-main-assets/a.png",
		},
		Destructive: []string{"rclone purge prod:site", "RCLONE_CONFIG_STORE_TYPE=s3 RCLONE_CONFIG_STORE_PROFILE=oncall rclone delete store:uploads"},
		Unknown:     []string{"rclone purge store:site"},
		Ask:         []string{"rclone sync prod:site drafts", "rclone purge drafts"},
	},
}

var remotes = provider.Store{Target: rcloneTarget, Path: func(_ *tool.Call, operand string) (string, bool) {
	name, path, remote := cutRemote(operand)
	return strings.TrimPrefix(path, "/"), strings.HasPrefix(operand, view.Unknown) || remote && len(name) > 1 && !strings.ContainsAny(name, `/\`)
}}

// cutRemote splits "name:path", or ":backend:path" for a remote that is made on the spot.
func cutRemote(operand string) (name, path string, remote bool) {
	if rest, onTheSpot := strings.CutPrefix(operand, ":"); onTheSpot {
		name, path, _ = strings.Cut(rest, ":")
		name, _, _ = strings.Cut(name, ",")
		return ":" + name, path, true
	}
	return strings.Cut(operand, ":")
}

func rcloneTarget(c *tool.Call, operand string) target.Target {
	name, _, _ := cutRemote(operand)
	config, _ := inifile.Load(c.View, cmp.Or(c.Setting("--config", "$RCLONE_CONFIG").Value, c.View.SettingsHome("rclone", "rclone.conf")))
	setting := func(key string) envdetect.Setting {
		variable := "$RCLONE_CONFIG_" + strings.ToUpper(name+"_"+key)
		return c.Setting("--s3-"+key, variable).Or(envdetect.Setting{Value: config.Get(name, key), Source: `rclone's remote "` + name + `"`})
	}
	var t target.Target
	switch host := setting("host").Or(setting("url")); {
	case name == ":s3" || setting("type").Value == "s3":
		keys := aws.Keys{ID: setting("access_key_id").Value, Secret: setting("secret_access_key").Value, Token: setting("session_token").Value}
		t = aws.Target(c.Scene(), aws.Query{Client: aws.GoSDK, Keys: keys, Profile: setting("profile"), Endpoint: setting("endpoint"), Service: "S3"})
	case host.Value != "":
		t = c.Scene().URL(host)
	}
	return t.With(target.App, name, "rclone's remote")
}
