package container

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var skopeo = &tool.Tool{
	Names: "skopeo",
	About: "The registry of the destination, which is gated only if it is production.",
	Flags: tool.Flags{Help: "-h", Values: `-s --src -d --dest -f --format --authfile --src-authfile --dest-authfile --creds --src-creds --dest-creds
		--username --password --src-username --src-password --dest-username --dest-password --registry-token --src-registry-token
		--dest-registry-token --cert-dir --src-cert-dir --dest-cert-dir --digestfile --multi-arch --retry-times --sign-by
		--override-os --override-arch --override-variant --policy --command-timeout --registries-conf --tmpdir --retry-delay --additional-tag
		--append-suffix --dest-compress-format --dest-compress-level --image-parallel-copies --src-daemon-host --encryption-key --decryption-key
		--encrypt-layer --sign-identity --sign-by-sigstore --sign-by-sigstore-private-key --sign-passphrase-file`},
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "copy", When: func(c *tool.Call) bool { return strings.HasPrefix(c.Object(1), "docker://") }, Then: pushLast},
		{Verbs: "sync", When: func(c *tool.Call) bool { return c.Value("-d", "--dest") == "docker" },
			Then: func(c *tool.Call) { push(c, c.Object(1)+"/") }},
		{Verbs: "delete", Then: deleteImage},
		{Verbs: "copy|sync", When: func(c *tool.Call) bool { return view.Known(c.Object(1)) }, Impact: tool.Read},
		{Verbs: "inspect|list-tags|login|logout|manifest-digest|standalone-verify", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Allow: []string{"skopeo inspect docker://images.main.corp.example/web", "skopeo copy docker://images.main.corp.example/web dir:web"},
		Write: []string{
			"skopeo copy --retry-delay 5s --dest-creds a:b docker://corp/web docker://images.main.corp.example/web",
			"skopeo delete docker://images.main.corp.example/web:9",
			"skopeo sync --src dir --dest docker ./images images.main.corp.example",
		},
	},
}
