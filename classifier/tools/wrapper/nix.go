package wrapper

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

var nix = tool.Tool{
	Names: "nix", About: "runs a package's program, or a command in a development shell", Harmless: true,
	Flags: tool.Flags{Values: "--inputs-from --extra-experimental-features --experimental-features -f --file --store --system -j --max-jobs -I"},
	Judge: func(c *tool.Call) {
		switch command := slices.IndexFunc(c.Args, lexicon.Set("-c --command").Has); {
		case c.Operand(0) == "run":
			runPackage(c)
		case command > 0:
			run(c, c.View, c.Args[command+1:])
		case c.View.Remote() != nil:
			c.Walk.Guess(c.Invocation)
		}
	},
	Examples: tool.Examples{
		Read:  []string{"AWS_PROFILE=prod nix build .#store", "nix run nixpkgs#kubectl -- --context prod get pods", "ssh app1 nix profile list"},
		Write: []string{"nix run --inputs-from . github:corp/reimage -- root@app1", "ssh app1 nix store gc"},
		Destructive: []string{
			"nix develop -c " + danger, "nix run --option cores 2 nixpkgs#kubectl -- --context prod delete ns store",
			"nix run nixpkgs#awscli2 -- --profile prod s3 rb s3://carts", "nix run .#in-shell -- " + danger,
		},
	},
}

// nixPrograms are the main programs of the packages that are called otherwise.
var nixPrograms = map[string]string{
	"awscli": "aws", "awscli2": "aws", "azure-cli": "az", "google-cloud-sdk": "gcloud", "kubernetes-helm": "helm", "opentofu": "tofu",
}

// runPackage reads "run FLAKE[#ATTRIBUTE] ARGUMENTS". Some flags take two values, so an operand with "#" is preferred.
func runPackage(c *tool.Call) {
	own := c.Operands[:len(c.Operands)-len(c.Rest)]
	name, args := "default", c.Rest
	if at := max(slices.IndexFunc(own, func(word string) bool { return strings.Contains(word, "#") }), 1); at < len(own) {
		flake, attribute, _ := strings.Cut(own[at], "#")
		name, args = cmp.Or(attribute[strings.LastIndexByte(attribute, '.')+1:], path.Base(flake)), c.Operands[at+1:]
	}
	name = cmp.Or(nixPrograms[name], name)
	if len(args) > 0 && !c.Walk.Declares(c.Child(name)) && c.Walk.Declares(c.Child(args...)) {
		run(c, c.View, args) // it may be a wrapper
	}
	run(c, c.View, append([]string{name}, args...))
}
