package cloud

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var azcopy = &tool.Tool{
	Names: "azcopy",
	About: "The storage account's host in the URL.",
	Flags: tool.Flags{Values: `--include-pattern --exclude-pattern --include-path --exclude-path --from-to --log-level --list-of-files
		--output-type --block-blob-tier --delete-destination --overwrite --include-regex --exclude-regex --include-after
		--include-before --list-of-versions --delete-snapshots --permanent-delete --cap-mbps --block-size-mb --blob-type --blob-tags
		--metadata --content-type --cache-control --check-md5 --compare-hash --output-level`},
	Target: func(c *tool.Call) target.Target { return blobs.Target(c, provider.Last(c)) },
	DryRun: tool.Flag("--dry-run"),
	Judge: func(c *tool.Call) {
		for i, operand := range c.Operands { // a URL's query is its signature
			c.Operands[i], _, _ = strings.Cut(operand, "?")
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "list|ls|login|logout|env|doc, jobs list|ls|show|clean|remove|rm", Impact: tool.Read},
		{Verbs: "copy|cp|sync", Then: blobs.Copies("--delete-destination")},
		{Verbs: "remove|rm", Then: func(c *tool.Call) {
			inBulk := blobs.IsBucket(c, c.Object(0)) || c.On("--recursive") || c.Has("--include-pattern", "--exclude-pattern")
			blobs.Remove(c, inBulk, c.Objects...)
		}},
		{Verbs: "make|set-properties|bench", Then: blobs.Changes(tool.Write, "changes")},
	},
	Examples: tool.Examples{
		Read:    []string{"azcopy copy 'https://blob.main.corp.example/uploads?sig=x' /tmp/uploads --recursive"},
		NonProd: []string{"azcopy rm http://127.0.0.1:10000/devstoreaccount1/uploads --recursive"},
		Write: []string{
			"azcopy sync drafts https://blob.main.corp.example/site --delete-destination true",
			"azcopy cp drafts https://blob.main.corp.example/site --newer-flag 7",
			"azcopy sync drafts https://blob.main.corp.example/site --delete-destination=true",
		},
		Destructive: []string{
			"azcopy rm https://blob.main.corp.example/uploads",
			"azcopy remove 'https://blob.main.corp.example/uploads?sig=x' --recursive=true",
		},
		Unknown: []string{"azcopy rm https://acct.blob.core.windows.net/uploads/a.png"},
	},
}

var blobs = provider.Store{
	Path: func(c *tool.Call, operand string) (string, bool) {
		address, remote := provider.URLs.Path(c, operand)
		_, object, _ := strings.Cut(address, "/")
		return object, remote
	},
	Target: func(c *tool.Call, operand string) target.Target {
		return c.Scene().URL(envdetect.Setting{Value: operand, Source: "in the URL"})
	},
}
