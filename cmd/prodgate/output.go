package main

import (
	"encoding/json"
	"io"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
	"prodgate/server/audit"
)

// Print styled text with lipgloss.Fprint and its kin, which drop the colour for
// a pipe and under NO_COLOR.
var (
	alarm   = lipgloss.NewStyle().Foreground(lipgloss.Red).Bold(true)
	caution = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	calm    = lipgloss.NewStyle().Foreground(lipgloss.Green)
	faint   = lipgloss.NewStyle().Faint(true)
)

func verdictStyle(verdict effect.Verdict) lipgloss.Style {
	return [...]lipgloss.Style{effect.Allow: calm, effect.Ask: caution, effect.Deny: alarm}[verdict]
}

func outcomeStyle(outcome audit.Outcome) lipgloss.Style {
	switch outcome {
	case audit.Passed:
		return faint
	case audit.Denied:
		return alarm
	case audit.Asked, audit.Held, audit.Observed:
		return caution
	}
	return calm
}

func tierStyle(tier target.Tier) lipgloss.Style {
	return [...]lipgloss.Style{
		target.Unresolved: faint, target.NonProduction: calm, target.Unknown: caution, target.Production: alarm,
	}[tier]
}

// asJSON is the --json flag of whichever command runs.
var asJSON bool

func withJSON(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func placeOfEnvironment(name string, production bool) target.Place {
	if production {
		return target.Place{Tier: target.Production, Environment: name}
	}
	return target.Place{Tier: target.NonProduction, Environment: name}
}

// placeName spells production in capitals, which survive where colour does not.
func placeName(place target.Place) string {
	name := redact.Visible(place.Name())
	switch {
	case place.Tier != target.Production:
		return name
	case name == place.Tier.String():
		return "PRODUCTION"
	}
	return "PRODUCTION (" + name + ")"
}

// oneLine returns the start of text, fit for a terminal.
func oneLine(text string, bytes int) string {
	if len(text) > bytes {
		text = strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return redact.Visible(text)
}

func clock(t time.Time) string { return t.Local().Format("Mon 15:04") }
