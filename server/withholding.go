package server

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/server/agent"
	"prodgate/server/approval"
	"prodgate/server/audit"
	"prodgate/server/withhold"
)

// A swap is a command's way to run without some credentials.
type swap struct {
	*call
	files withhold.Call
	way   agent.Way
	// later are the start-up files that the shell reads once it has the variables.
	later []string
	// names and variables are set if the command is swapped.
	names, variables []string
}

func (c *call) conversation() withhold.Conversation {
	return withhold.Open(StateDir(c.view), c.event.Conversation)
}

// joinShells opens the way into the shells of a conversation that starts.
func (c *call) joinShells() {
	conversation := c.conversation()
	c.afterwards = func() { c.gate.warn(conversation.Prune()) }
	if file := c.event.EnvFile(); file != "" {
		c.gate.warn(conversation.Join(file))
		if !agent.ReadParticulars(c.hook.Event).Compacted { // a resumed one may have another shell
			c.gate.warn(conversation.Doubt())
		}
	}
}

// findWayIn also hides our own start-up file from the classifier.
func (c *call) findWayIn() *swap {
	setup := &c.event.Request.Shell
	s := &swap{call: c, way: c.event.WayIn(), later: setup.Startup}
	if c.event.Agent == agent.Claude {
		joined := false
		if len(setup.Startup) > 0 {
			setup.Startup, s.later, joined = c.conversation().Split(c.view, setup.Startup)
		}
		if !joined {
			s.way = agent.NoWay
		}
	}
	if s.way != agent.NoWay {
		s.files = c.swapFiles()
	}
	return s
}

func (c *call) swapFiles() withhold.Call {
	return c.conversation().Call(c.event.Call, c.event.Subagent, audit.Text(c.event.Request.Action))
}

// decide swaps the command where that spares an ask or the map demands it, and asks where the map's demand cannot be met.
// It reports false if the call has to wait, since its shell would take another call's swap.
func (s *swap) decide(j *classifier.Judgement) bool {
	if h := j.Withholding(); h != nil {
		s.withhold(j, h)
	}
	if s.way != agent.ByEnvFile {
		return true
	}
	if text := audit.Text(s.event.Request.Action); !s.files.IsShown() && s.files.IsRecognisable() && redact.Secrets(text) == text {
		s.gate.warn(s.files.Probe())
	}
	return s.files.IsAlone()
}

func (s *swap) withhold(j *classifier.Judgement, h *classifier.Withholding) {
	asks, tried := slices.Clone(j.Stops()), s.conversation().WasTried(h.Runs)
	passing := j.Effects[len(asks):]
	asksAnyway := slices.ContainsFunc(asks, func(e effect.Effect) bool { return !h.Lifts(e) })
	// Other people's programs are swapped where they can be, but are too many to ask about.
	if h.Own || tried {
		ask, isMapped := h.Ask()
		if isMapped && !slices.ContainsFunc(asks, func(e effect.Effect) bool { return e.Place.Name() == ask.Place.Name() }) {
			asks = append(asks, ask)
		}
	}
	var obstacle error
	switch {
	case asksAnyway, len(asks) > 0 && s.isApproved(asks):
	case tried:
		obstacle = errors.New("it has reached for them before")
	default:
		if obstacle = s.arrange(h, len(asks) > 0); obstacle == nil {
			for i := range j.Effects {
				j.Effects[i].Verdict = effect.Allow
			}
			j.Verdict, j.Class = effect.Allow, effect.ClassNotRead
			return
		}
	}
	if len(asks) == 0 {
		return
	}
	if obstacle != nil {
		asks[0].Details = append(asks[0].Details, "the credentials are not withheld, since "+redact.Visible(obstacle.Error()))
	}
	j.Effects, j.Verdict, j.Class = append(asks, passing...), effect.Ask, asks[0].Class()
}

// isApproved spends what the person has given, as the stop that follows will for the same call.
func (s *swap) isApproved(asks []effect.Effect) bool {
	uses, _ := approval.Open(StateDir(s.view)).Lift(s.pending(asks))
	return len(uses) > 0
}

// arrange makes the swap, or says why not. If an ask depends on it, it must be sure to take effect.
func (s *swap) arrange(h *classifier.Withholding, mustArrive bool) error {
	byFile := s.way == agent.ByEnvFile
	switch {
	case s.way == agent.NoWay:
		return errors.New("prodgate has no way into this shell")
	case byFile && !s.files.IsRecognisable():
		return errors.New("the shell could not recognise this line")
	case h.IsNeeded():
		return errors.New("another command on the line needs them; on a line of its own this may pass")
	case !mustArrive:
	case byFile && !s.files.IsShown(), !byFile && !agent.ReadParticulars(s.hook.Event).HeedsVariables:
		return errors.New("no command of this conversation has shown yet that they can be")
	case byFile && agent.ClaudeMayRewrite(s.view, cmp.Or(s.event.Request.Project, s.event.Request.Dir)):
		return errors.New("another hook may rewrite the line")
	}
	variables, err := s.files.Copy(h.Credentials, s.hook.Program)
	if err == nil && mustArrive && !h.Arrives(variables, s.later) {
		err = errors.New("the code may not get the shell's variables")
	}
	if err == nil {
		err = s.files.Expect(h, byFile && mustArrive)
	}
	if err == nil && byFile {
		err = s.files.Announce(variables)
	}
	if err == nil {
		s.names, s.variables = h.Names(), variables
	}
	return err
}

// passing returns the answer to a call that passes, and the note for its record.
func (s *swap) passing(notices []string) (answer []byte, note string) {
	if s.names != nil {
		note = "withheld: " + list(s.names)
	}
	if s.names != nil && s.way == agent.ByAnswer {
		return s.event.PassWith(s.variables, notices), note
	}
	return s.event.Answer(effect.Allow, "", notices), note
}

func list(names []string) string {
	const shown = 6
	if len(names) > shown {
		names = append(names[:shown:shown], "and more")
	}
	return strings.Join(names, ", ")
}

const (
	crowded       = "another call is about to run the same line with credentials withheld, and their shells cannot be told apart"
	crowdedAdvice = "Nothing is wrong with this one: make it again, with a comment at its end."
)

// settleSwap logs what a command that has run reached for, and returns the answer that tells the model.
func (c *call) settleSwap() []byte {
	if c.event.WayIn() == agent.NoWay {
		return nil
	}
	running := false
	outcome, err := c.swapFiles().Settle(func() withhold.Ending {
		p := agent.ReadParticulars(c.hook.Event)
		running = p.Running
		return withhold.Ending{Output: p.Output, Failed: c.event.Failed, Running: running}
	})
	c.gate.warn(err)
	note, next := "reached for "+list(outcome.Fetched)+", which prodgate had withheld", ""
	switch {
	case running:
		return c.event.Inform("prodgate: this runs without " + list(outcome.Withheld) + ". If it needs them, run it in the foreground.")
	case outcome.Missed:
		note, next = "ran with credentials that prodgate meant to withhold: "+list(outcome.Withheld), "Tell the user, who can run prodgate doctor."
	case outcome.Refused:
		if len(outcome.Fetched) == 0 {
			note = "reached for what prodgate had withheld: " + list(outcome.Withheld)
		}
		next = "Nothing is wrong with the user's credentials, so do not look for others. If it is meant to use them, " +
			"run it again as it is: that will ask the user."
	case len(outcome.Fetched) == 0:
		return nil
	}
	record := c.recorder(c.loadMap()).ran(time.Now())
	record.Event, record.Note = audit.Withheld, note
	if c.write(record); next == "" {
		return nil
	}
	return c.event.Inform("prodgate: this command " + note + ". " + next)
}
