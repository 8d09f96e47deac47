package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"prodgate/classifier/redact"
	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
)

func init() {
	mapCommand.AddCommand(withMapFile(&cobra.Command{
		Use:   "review",
		Short: "Place what no map places, one key each, the most often met first",
		Long:  "Each answer is written at once. What follows from it, such as the clusters of an account, is not asked.",
		Args:  cobra.NoArgs,
		RunE:  runMapReview,
	}))
}

// A choice is one answer, and the key that gives it. With no tier it places nothing.
type choice struct {
	key, label  string
	tier        target.Tier
	environment string
}

var (
	skip = choice{key: "s", label: "skip"}
	stop = choice{key: "q", label: "stop here"}
)

func choicesIn(m *envmap.Map) []choice {
	choices := []choice{
		{key: "p", label: "production", tier: target.Production},
		{key: "n", label: "non-production", tier: target.NonProduction},
	}
	for _, e := range m.Environments {
		place, number := placeOfEnvironment(e.Name, e.Production), len(choices)-1
		if e.Name != place.Tier.String() && number <= 9 {
			choices = append(choices, choice{strconv.Itoa(number), placeName(place), place.Tier, e.Name})
		}
	}
	return append(choices, skip, stop)
}

func runMapReview(cmd *cobra.Command, _ []string) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return errors.New("map review needs a terminal; prodgate map diff lists the same, and prodgate map add places each")
	}
	skipped := map[target.Clue]bool{}
	for {
		found, err := surveyMachine(cmd.Context(), false)
		if err != nil {
			return err
		}
		open := slices.DeleteFunc(found.Proposals(), func(p *draft.Proposal) bool { return skipped[p.Clue()] })
		if len(open) == 0 {
			sayf("Nothing is left to review; %d skipped.", len(skipped))
			return nil
		}
		p := open[0]
		answer, err := askWhere(p, len(open), choicesIn(found.Map))
		if err != nil || answer == stop {
			return err
		}
		if answer == skip {
			skipped[p.Clue()] = true
			continue
		}
		p.Tier, p.Environment = answer.tier, answer.environment
		edits := mapEdits{view: found.View}
		edits.place(found.Map, open[:1], edits.fileOf)
		if err := edits.apply(); err != nil {
			return err
		}
		sayf("%s: %s is %s", edits.files(), redact.Visible(p.Value), answer.label)
	}
}

func askWhere(p *draft.Proposal, left int, choices []choice) (choice, error) {
	answer, options := skip, []huh.Option[choice]{}
	for _, c := range choices {
		options = append(options, huh.NewOption(c.key+"  "+c.label, c))
		if c.tier == p.Tier && c.environment == "" {
			answer = c
		}
	}
	var pressed *choice
	oneKey := func(_ tea.Model, message tea.Msg) tea.Msg {
		key, _ := message.(tea.KeyPressMsg)
		if i := slices.IndexFunc(choices, func(c choice) bool { return c.key == key.Text }); i >= 0 && pressed == nil {
			pressed = &choices[i]
			return tea.KeyPressMsg{Code: tea.KeyEnter}
		}
		return message
	}
	title := fmt.Sprintf("%s %s  (%d left)", p.Kind, redact.Visible(p.Value), left)
	question := huh.NewSelect[choice]().Title(title).Description(evidenceOf(p)).Value(&answer).Options(options...)
	err := huh.NewForm(huh.NewGroup(question)).WithShowHelp(false).WithProgramOptions(tea.WithFilter(oneKey)).Run()
	switch {
	case errors.Is(err, huh.ErrUserAborted):
		return stop, nil
	case pressed != nil:
		return *pressed, err
	}
	return answer, err
}
