package main

import (
	"context"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/envdetect"
	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
	"prodgate/server/audit"
)

// callerScene returns what can be consulted from the top of this terminal's repository.
func callerScene(ctx context.Context, offline bool) (s envdetect.Scene, err error) {
	v, err := callerView()
	if err != nil {
		return s, err
	}
	if repo := git.Find(v); repo != nil {
		v = v.Chdir(repo.Root)
	}
	s = classifier.New().Scene(ctx, classifier.Request{Dir: v.Dir(), Environ: environ, Offline: offline})
	s.Map = withChosenMap(v, s.Map)
	return s, nil
}

// A survey is what this machine has, or its log has met, that no map places.
type survey struct{ *draft.Draft }

func surveyMachine(ctx context.Context, offline bool) (survey, error) {
	s, err := callerScene(ctx, offline)
	if err != nil {
		return survey{}, err
	}
	isProject := len(s.View.Dir()) > len(s.View.Home()) || !strings.HasPrefix(s.View.Home(), s.View.Dir())
	found := survey{draft.Survey(s, isProject)}
	return found, found.readLog()
}

// readLog counts the unknown targets of the latest stops.
func (s survey) readLog() error {
	const days, latest = 30, 2000
	log, err := audit.Open(stateDir(), audit.Filter{Since: time.Now().AddDate(0, 0, -days), Stops: true})
	if err != nil {
		return err
	}
	defer log.Close()
	for line, err := range log.Last(latest) {
		if err != nil {
			return err
		}
		record, _ := audit.Decode(line) // a damaged line has met nothing
		for _, e := range record.Effects {
			if e.Hint != "" && len(e.Evidence) > 0 {
				s.Meet(e.Evidence[0].Kind, e.Evidence[0].Value)
			}
		}
	}
	return nil
}

// fileOf keeps what is the machine's where every project sees it, and what is the project's with the project.
func (s survey) fileOf(p *draft.Proposal) string {
	if p.OfProject {
		return chosenMapFile(s.View, s.View.Abs(envmap.FileName))
	}
	return chosenMapFile(s.View, envmap.UserPath(s.View))
}

// countUnplaced asks STS nothing, so that status stays quick.
func countUnplaced(ctx context.Context) int {
	found, _ := surveyMachine(ctx, true) // what cannot be read is doctor's to explain
	if found.Draft == nil {
		return 0
	}
	return len(found.Proposals())
}

func proposalRows(proposals []*draft.Proposal) [][]string {
	if len(proposals) == 0 {
		return [][]string{{"Found no account, server or state that is not in a map already."}}
	}
	rows := [][]string{{faint.Render("KEY"), faint.Render("VALUE"), faint.Render("PROPOSED"), faint.Render("ALSO KNOWN AS")}}
	for _, p := range proposals {
		tier := tierStyle(p.Tier).Render(placeName(target.Place{Tier: p.Tier}))
		rows = append(rows, []string{string(p.Kind), redact.Visible(p.Value), tier, evidenceOf(p)})
	}
	return rows
}

func evidenceOf(p *draft.Proposal) string {
	names := p.Names
	if p.Met > 0 {
		names = append([]string{"asked about " + strconv.Itoa(p.Met) + "×"}, names...)
	}
	return oneLine(strings.Join(names, ", "), 300)
}
