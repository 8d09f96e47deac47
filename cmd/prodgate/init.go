package main

import (
	"fmt"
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
	out, proposals, edits := cmd.OutOrStdout(), found.Proposals(), mapEdits{view: found.View}
	if err := printColumns(out, proposalRows(proposals)); err != nil {
		return err
	}
	if err := edits.place(found.Map, proposals, found.fileOf); err != nil {
		return err
	}
	if len(edits.changes) > 0 {
		if err := confirmDraft(cmd, &edits, proposals, found.fileOf); err != nil {
			return err
		}
		if err := edits.apply(); err != nil {
			return err
		}
		fmt.Fprintf(out, "\nWrote %s. Keep maps private: they list what production is made of.\n", edits.files())
	}
	if left := countUnplaced(cmd.Context()); left > 0 {
		fmt.Fprintf(out, "%d left in doubt, where a change asks: prodgate map review places them, one key each.\n", left)
	}
	return nil
}

func confirmDraft(cmd *cobra.Command, edits *mapEdits, proposals []*draft.Proposal, fileOf func(*draft.Proposal) string) error {
	if mapFileArgs.yes {
		return nil
	}
	person := newDialogue(cmd)
	if !person.agrees("Write " + edits.files() + "?") {
		return errDeclined
	}
	at := slices.IndexFunc(proposals, func(p *draft.Proposal) bool {
		return p.Tier == target.Production && (p.Kind == target.AWSAccount || p.Kind == target.KubeContext)
	})
	if at < 0 || !person.agrees("Keep production's credentials from code that prodgate cannot read, such as tests?") {
		return nil
	}
	return edits.edit(fileOf(proposals[at]), func(saved string) (string, error) {
		return envmap.Withhold(saved, target.Production.String())
	})
}
