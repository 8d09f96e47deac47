package runner

import (
	"slices"
	"strings"

	"prodgate/classifier/language/makefile"
	"prodgate/classifier/tool"
)

var makeTool = tool.Tool{
	Names: "make gmake", About: "runs the recipes of its goals and their prerequisites, with the makefile's variables",
	Flags: tool.Flags{
		Values:   "-C --directory -f --file --makefile -I --include-dir -E --eval -o --old-file --assume-old -W --what-if --new-file",
		Switches: "--environment-overrides --dry-run --just-print --jobs --load-average", Attached: "-j -l -O", Abbreviates: true,
	},
	Judge: judgeMake,
	Examples: tool.Examples{
		Read: given("Makefile", sampleMakefile, "make", "make -n wipe CONTEXT=prod", "make guarded CONTEXT=prod"),
		NonProd: given("Makefile", sampleMakefile, "make -j 4 wipe", "make wipe-staging", "CONTEXT=prod make wipe CONTEXT=staging",
			"make guarded"),
		Destructive: given("Makefile", sampleMakefile, "CONTEXT=prod make wipe", "make wipe-prod", "make finale",
			"make nested CONTEXT=prod", "make -C . bucket", "make arrow", "MAKEFLAGS=CONTEXT=prod make wipe"),
		Write: given("Makefile", sampleMakefile, "make absent CONTEXT=prod"),
	},
}

const sampleMakefile = `CONTEXT ?= staging
KUBECTL = kubectl --context $(CONTEXT)
define remove
	@$(KUBECTL) delete ns $(1)
endef
show: ; $(KUBECTL) get pods
wipe:
	$(call remove,store)
wipe-%:
	$(MAKE) wipe \
	  CONTEXT=$*
finale: CONTEXT = prod
finale: wipe
nested:
	$(MAKE) wipe
guarded:
ifeq ($(CONTEXT),prod)
	$(error not there)
endif
	$(call remove,store)
bucket: export AWS_PROFILE := prod
bucket:
	-for b in carts; do aws s3 rb s3://$$b; done
.RECIPEPREFIX = >
arrow:
> kubectl --context prod delete ns store`

func judgeMake(c *tool.Call) {
	inv := c.Invocation
	for _, dir := range c.Values("-C", "--directory") {
		inv.View = inv.View.Chdir(dir)
	}
	request := makefile.Request{
		Files: c.Values("-f", "--file", "--makefile"), EnvironmentWins: c.Has("-e", "--environment-overrides"),
		Folders: c.Values("-I", "--include-dir"), Preamble: strings.Join(c.Values("-E", "--eval"), "\n"),
		DryRun: c.Has("-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch"),
		// The number after a bare -j is no goal.
		Operands: slices.DeleteFunc(slices.Clone(c.Operands), func(word string) bool { return isJobCount(c, word) }),
	}
	if len(request.Files) == 0 {
		names := []string{"GNUmakefile", "makefile", "Makefile"}
		name := names[max(slices.IndexFunc(names, inv.View.IsFile), 0)]
		inv.View, request.Files = undoUnreadEdit(c, inv.View, name), []string{name}
	} else if request.Files[0] == "-" {
		inv.View, request.Files[0] = inv.View.WithFile("/dev/stdin", c.Input("-")), "/dev/stdin"
	}
	after, err := makefile.Run(c.Walk, inv, request)
	finish(c, after, err)
}

// isJobCount reports the optional number after -j or -l. Any other is a goal, which a recipe may take for its argument.
func isJobCount(c *tool.Call, word string) bool {
	return strings.Trim(word, "0123456789.") == "" && c.Has("-j", "--jobs", "-l", "--load-average")
}
