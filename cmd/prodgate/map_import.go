package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
)

var importArgs struct{ profiles, regions []string }

func init() {
	fromAWS := &cobra.Command{
		Use:   "aws",
		Short: "Place an organization's accounts, and their databases, caches and clusters",
		Long: "Reads AWS Organizations, RDS, ElastiCache, OpenSearch and EKS through the AWS CLI, as each of your profiles.\n" +
			"An account is placed by its tags, units and names, and a server by its own tags or else its account.",
		Args: cobra.NoArgs,
		RunE: runImportAWS,
	}
	fromAWS.Flags().StringArrayVar(&importArgs.profiles, "profile", nil, "use only this `profile`; may be repeated")
	fromAWS.Flags().StringArrayVar(&importArgs.regions, "region", nil, "look in this `region`, not in each profile's own; may be repeated")
	fromTerraform := &cobra.Command{
		Use:   "terraform [ENVIRONMENT]",
		Short: "Place the hosts and names in this folder's state",
		Long:  "Runs terraform show, and so the folder's providers. ENVIRONMENT is needed unless the state is placed already.",
		Args:  cobra.MaximumNArgs(1),
		RunE:  runImportTerraform,
	}
	fromTerraform.Flags().BoolVar(&planArgs.tofu, "tofu", false, "run OpenTofu even where Terraform is installed")
	command := &cobra.Command{Use: "import", Short: "Extend the map from AWS or from a Terraform state, changing nothing there"}
	command.AddCommand(withYes(withMapFile(fromAWS)), withYes(withMapFile(withProduction(fromTerraform))))
	mapCommand.AddCommand(command)
}

func runImportAWS(cmd *cobra.Command, _ []string) error {
	s, profiles := callerScene(cmd.Context(), true), importArgs.profiles
	for _, profile := range aws.Profiles(s) {
		if importArgs.profiles == nil && !profile.Local {
			profiles = append(profiles, profile.Name)
		}
	}
	accounts, err := readAWS(cmd.Context(), profiles, importArgs.regions)
	if err != nil {
		return err
	}
	found := draft.New(s)
	for _, id := range slices.Sorted(maps.Keys(accounts)) {
		found.Import(*accounts[id])
	}
	return writeImport(found)
}

func runImportTerraform(cmd *cobra.Command, args []string) error {
	s := callerScene(cmd.Context(), true)
	runner, err := newTerraform()
	if err != nil {
		return err
	}
	located, _ := terraform.Locate(s.In(s.View.Chdir(runner.WorkingDir())), terraform.Run{Tofu: planArgs.tofu})
	environment := s.Place(located).Environment
	if len(args) > 0 {
		environment = args[0]
	}
	if environment == "" {
		return errors.New("no map places this state: say which environment it is, as in prodgate map import terraform staging")
	}
	production, err := isProduction(cmd, s.Map, environment)
	if err != nil {
		return err
	}
	warn("reading the state")
	state, err := runner.Show(cmd.Context())
	if err != nil {
		return fmt.Errorf("reading the state: %s", redact.Secrets(err.Error()))
	}
	// An account or a project may hold other environments too.
	clues := slices.DeleteFunc(append(terraform.CluesIn(state), located.Clues...), func(clue target.Clue) bool {
		return !slices.Contains([]target.Kind{target.Host, target.Resource, target.Database, target.TerraformBackend}, clue.Kind)
	})
	found := draft.New(s)
	found.ImportState(environment, production, clues)
	return writeImport(found)
}

// writeImport shows what would be added, and adds it once the person agrees.
func writeImport(found *draft.Draft) error {
	v, proposals, edits := found.View, found.Proposals(), mapEdits{view: found.View}
	path := chosenMapFile(v, homeOf(v, found.Map, "", "", envmap.UserPath(v)))
	edits.place(found.Map, proposals, func(*draft.Proposal) string { return path })
	if edits.err != nil {
		return edits.err
	}
	unplaced := slices.DeleteFunc(proposals, func(p *draft.Proposal) bool { return p.Tier != target.Unknown })
	if len(unplaced) > 0 {
		say("Left unplaced:", describeProposals(unplaced))
	}
	if len(edits.changes) == 0 {
		say("There is nothing to add.")
		return nil
	}
	for line := range strings.Lines(edits.changes[0].Diff()) {
		say(redact.Visible(strings.TrimRight(line, "\r\n")))
	}
	if err := edits.confirm(); err != nil {
		return err
	}
	return edits.apply()
}
