package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
)

func init() {
	command := &cobra.Command{
		Use:   "add ENVIRONMENT KEY VALUE...",
		Short: "Add values to an environment, keeping the rest of the file as it is",
		Long: "Add values to the map that already lists such values for the environment; or else to the nearest " + envmap.FileName +
			",\nor to your own map if there is none. KEY is one of:\n  " +
			strings.Join(mapKeys(), "\n  "),
		Example: "  prodgate map add staging aws_accounts 123456789012\n" +
			"  prodgate map add europe hosts '*.eu.example.com' --production",
		Args:              cobra.MinimumNArgs(3),
		ValidArgsFunction: completeMapAdd,
		RunE:              runMapAdd,
	}
	mapCommand.AddCommand(withProduction(withMapFile(command)))
}

func mapKeys() (keys []string) {
	for _, kind := range envmap.Kinds {
		keys = append(keys, string(kind))
	}
	return keys
}

func parseKey(key string) (target.Kind, error) {
	if !slices.Contains(envmap.Kinds, target.Kind(key)) {
		nearest := envmap.Nearest(key, envmap.Kinds)
		return "", fmt.Errorf("an environment has no key %q: did you mean %q? --help lists the keys", key, nearest)
	}
	return target.Kind(key), nil
}

func completeMapAdd(_ *cobra.Command, args []string, _ string) (words []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		words = environmentNames(callerMap())
	} else if len(args) == 1 {
		words = mapKeys()
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

func runMapAdd(cmd *cobra.Command, args []string) (err error) {
	v, m := callerView(), callerMap()
	addition := envmap.Addition{Environment: args[0], Values: args[2:]}
	if addition.Kind, err = parseKey(args[1]); err != nil {
		return err
	}
	if same, ok := m.Match(target.Clue{Kind: target.Stage, Value: args[0]}); ok && m.Environment(args[0]) == nil {
		addition.Environment = same.Environment.Name // it differs only in case
	}
	if addition.Production, err = isProduction(cmd, m, addition.Environment); err != nil {
		return err
	}
	edits, nearest := mapEdits{view: v}, cmp.Or(v.FindUp(envmap.FileName), envmap.UserPath(v))
	path := chosenMapFile(v, homeOf(v, m, addition.Environment, addition.Kind, nearest))
	edits.edit(path, func(saved string) (string, error) { return envmap.Add(saved, addition) })
	if err := edits.apply(); err != nil {
		return err
	}
	reportAddition(m, addition, path)
	return nil
}

// reportAddition names the values as the map holds them, so a URL's password is not among them.
func reportAddition(before *envmap.Map, addition envmap.Addition, path string) {
	var values, notes []string
	for _, given := range addition.Values {
		value, _ := envmap.Normalize(addition.Kind, given) // it has been added, so it is valid
		values = append(values, value)
		if claim := productionsClaim(before, addition.Kind, value); claim != "" && !addition.Production {
			notes = append(notes, claim)
		}
	}
	for _, remark := range callerMap().Ignored {
		if remark.File == path {
			notes = append(notes, remark.Text)
		}
	}
	sayf("%s: %s lists %s under %s.", callerView().Short(path), addition.Environment, strings.Join(values, ", "), addition.Kind)
	for _, note := range notes {
		say("note: " + redact.Visible(note))
	}
}

func environmentNames(m *envmap.Map) []string {
	var names []string
	for _, environment := range m.Environments {
		names = append(names, environment.Name)
	}
	return names
}

// isProduction refuses to guess: a mistyped name must not quietly clear a target.
func isProduction(cmd *cobra.Command, m *envmap.Map, name string) (bool, error) {
	known, tier, stated := m.Environment(name), target.TierOfName(name), cmd.Flags().Changed("production")
	switch {
	case name == "ENVIRONMENT":
		return false, errors.New("put an environment's name, such as staging or production, in place of ENVIRONMENT")
	case stated && !mapArgs.production && (known != nil && known.Production || known == nil && tier == target.Production):
		return false, fmt.Errorf("%s is production: to change that, edit the map", name)
	case stated:
		return mapArgs.production, nil
	case known != nil:
		return known.Production, nil
	case tier == target.Unknown:
		return false, fmt.Errorf("the map has no environment %q (it has %s): to add one, say --production or --production=false",
			name, cmp.Or(strings.Join(environmentNames(m), ", "), "none"))
	}
	return tier == target.Production, nil
}
