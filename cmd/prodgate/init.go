package main

import (
	"slices"

	"github.com/spf13/cobra"

	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
)

func init() {
	root.AddCommand(withYes(withMapFile(&cobra.Command{
		Use:   "init",
		Short: "Draft a map from this machine's profiles, contexts, hosts and backends",
		Long: "Add this machine's accounts, clusters and hosts to your own map, which holds in every project, and what the\n" +
			"project names to " + envmap.FileName + " at its top. A thing is production if any of its names says so, and non-production\n" +
			"only if they all plainly do; prodgate map review places the rest. What a map holds stays, and no secret is written.",
		Args: cobra.NoArgs,
		RunE: runInit,
	})))
}

func runInit(cmd *cobra.Command, _ []string) error {
	found, err := surveyMachine(cmd.Context(), false)
	if err != nil {
		return err
	}
	proposals, edits := found.Proposals(), mapEdits{view: found.View}
	say(describeProposals(proposals))
	edits.place(found.Map, proposals, edits.fileOf)
	if len(edits.changes) > 0 {
		if edits.confirm() == nil && !mapArgs.yes {
			offerWithholding(&edits, proposals)
		}
		if err := edits.apply(); err != nil {
			return err
		}
		sayf("\nWrote %s. Keep maps private: they list what production is made of.", edits.files())
	}
	if left := countUnplaced(cmd.Context()); left > 0 {
		sayf("%d left in doubt, where a change asks: prodgate map review places them, one key each.", left)
	}
	return nil
}

func offerWithholding(edits *mapEdits, proposals []*draft.Proposal) {
	at := slices.IndexFunc(proposals, func(p *draft.Proposal) bool {
		return p.Tier == target.Production && (p.Kind == target.AWSAccount || p.Kind == target.KubeContext)
	})
	if at >= 0 && agrees("Keep production's credentials from code that prodgate cannot read, such as tests?") {
		edits.edit(edits.fileOf(proposals[at]), func(saved string) (string, error) {
			return envmap.Withhold(saved, target.Production.String())
		})
	}
}
