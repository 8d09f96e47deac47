package main

import (
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
	"prodgate/server/audit"
)

var (
	alarm   = lipgloss.NewStyle().Foreground(lipgloss.Red).Bold(true)
	caution = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	calm    = lipgloss.NewStyle().Foreground(lipgloss.Green)
	faint   = lipgloss.NewStyle().Faint(true)

	verdictStyles = [...]lipgloss.Style{effect.Allow: calm, effect.Ask: caution, effect.Deny: alarm}
	tierStyles    = [...]lipgloss.Style{
		target.Unresolved: faint, target.NonProduction: calm, target.Unknown: caution, target.Production: alarm,
	}
)

func styledVerdict(verdict effect.Verdict) string {
	return verdictStyles[verdict].Render(verdict.String())
}

func styledPlace(place target.Place) string { return tierStyles[place.Tier].Render(placeName(place)) }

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

func dateTime(t time.Time) string { return t.Local().Format(time.DateTime) }
