package container

import (
	"cmp"

	"prodgate/classifier/tool"
)

var crane = &tool.Tool{
	Names: "crane",
	About: "The registry of the destination, which is gated only if it is production.",
	Flags: tool.Flags{Help: "-h", Values: `--platform -j --jobs --image-refs -t --tag --new_tag --repo -o --output -b --base -f
		--new_layer -m --manifest -a --annotation -l --label -e --env -u --user -w --workdir --append --cmd --entrypoint
		--exposed-ports --set-platform --old_base --new_base`},
	Rules: []tool.Rule{
		{Verbs: "copy|cp|push", Then: pushLast},
		{Verbs: "tag", Then: func(c *tool.Call) {
			image := parseImage(c.Object(0))
			push(c, image.registry+"/"+image.repository+":"+c.Object(1))
		}},
		{Verbs: "append|mutate", When: tool.Given("-o", "--output"), Impact: tool.Read},
		{Verbs: "append|mutate|flatten|rebase, index append|filter", Then: func(c *tool.Call) {
			push(c, cmp.Or(c.Value("-t", "--tag", "--new_tag", "--repo"), c.Object(0)))
		}},
		{Verbs: "delete", Then: deleteImage},
		{Verbs: "blob|catalog|config|digest|export|ls|manifest|pull|validate|auth", Impact: tool.Read},
		{Verbs: "*", Then: (*tool.Call).Opaque},
	},
	Examples: tool.Examples{
		Allow: []string{"crane ls images.main.corp.example/web", "crane copy images.main.corp.example/web images.trial.corp.example/web"},
		Write: []string{"crane cp corp/web:9 images.main.corp.example/web:9", "crane tag corp/web:9 production",
			"crane mutate corp/web:9 -t corp/web:production",
			"crane delete images.main.corp.example/web:9"},
	},
}
