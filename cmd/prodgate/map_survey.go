package main

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/envdetect"
	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/server/audit"
)

// callerScene returns what can be consulted from the top of this terminal's repository.
func callerScene(ctx context.Context, offline bool) envdetect.Scene {
	s := classifier.New().Scene(ctx, classifier.Request{Dir: projectTop(), Environ: environ, Offline: offline})
	// No layer need include the file that --file names.
	if path := chosenMapFile(s.View, ""); s.View.IsFile(path) && !slices.Contains(s.Map.Files, path) {
		s.Map = envmap.LoadWith(s.View, path, s.View.Dir())
	}
	return s
}

// surveyMachine finds what this machine has, or its latest stops have met, that no map places. The error is the log's.
func surveyMachine(ctx context.Context, offline bool) (*draft.Draft, error) {
	const days, latest = 30, 2000
	s := callerScene(ctx, offline)
	isProject := len(s.View.Dir()) > len(s.View.Home()) || !strings.HasPrefix(s.View.Home(), s.View.Dir())
	found := draft.Survey(s, isProject)
	effects, err := stoppedEffects(audit.Filter{Since: time.Now().AddDate(0, 0, -days)}, latest)
	for _, e := range effects {
		if e.Hint != "" && len(e.Evidence) > 0 {
			found.Meet(e.Evidence[0].Kind, e.Evidence[0].Value)
		}
	}
	return found, err
}

// countUnplaced asks STS nothing, so that status stays quick.
func countUnplaced(ctx context.Context) int {
	found, _ := surveyMachine(ctx, true) // what cannot be read is doctor's to explain
	return len(found.Proposals())
}

func describeProposals(proposals []*draft.Proposal) string {
	if len(proposals) == 0 {
		return "Found no account, server or state that is not in a map already."
	}
	rows := table{{faint.Render("KEY"), faint.Render("VALUE"), faint.Render("PROPOSED"), faint.Render("ALSO KNOWN AS")}}
	for _, p := range proposals {
		rows.add(string(p.Kind), redact.Visible(p.Value), styledPlace(target.Place{Tier: p.Tier}), evidenceOf(p))
	}
	return rows.String()
}

func evidenceOf(p *draft.Proposal) string {
	names := p.Names
	if p.Met > 0 {
		names = append([]string{"asked about " + strconv.Itoa(p.Met) + "×"}, names...)
	}
	return oneLine(strings.Join(names, ", "), 300)
}
