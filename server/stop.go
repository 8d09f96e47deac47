package server

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/envmap"
	"prodgate/server/approval"
	"prodgate/server/audit"
	"prodgate/server/transcript"
)

// A stop is a call whose verdict is ask or deny, on its way to an answer.
type stop struct {
	*call
	store   *approval.Store
	pending approval.Call
	record  audit.Record
	notices []string
}

// stop logs first, and answers afterwards.
func (c *call) stop(j classifier.Judgement) {
	s := stop{call: c, store: approval.Open(StateDir(c.view)), pending: c.pending(j.Stops()), notices: j.Notices}
	s.record = c.recorder(c.mapOf(j)).stopped(j, time.Now())
	verdict, reason := effect.Allow, ""
	switch {
	case j.Mode == envmap.Observe:
		s.record.Outcome = audit.Observed
	case j.Verdict == effect.Deny:
		verdict, reason = s.deny()
	default:
		verdict, reason = s.ask()
	}
	c.write(s.record)
	s.answerAndExpect(verdict, reason)
	c.gate.prune(s.store)
}

// answerAndExpect notes a call that may yet run only once it is answered, since making a file is slow.
func (s *stop) answerAndExpect(verdict effect.Verdict, reason string) {
	s.gate.expecting.RLock()
	defer s.gate.expecting.RUnlock()
	s.answer(s.event.Answer(verdict, reason, s.notices))
	if verdict != effect.Deny {
		s.gate.warn(s.store.Expect(s.pending))
	}
}

// pending describes the call to the store of approvals.
func (c *call) pending(asks []effect.Effect) approval.Call {
	event := c.event
	text := audit.Text(event.Request.Action)
	if change, ok := event.Request.Action.(classifier.FileChange); ok {
		text += fmt.Sprintf("\x00%+v", change.Edits)
	}
	return approval.Call{
		// For an agent that names no conversation, its project stands in.
		Conversation: string(event.Agent) + " " + cmp.Or(event.Conversation, event.Request.Project, event.Request.Dir),
		ID:           event.Call,
		Run:          strconv.Itoa(c.hook.PID) + "-" + strconv.FormatInt(c.hook.Sent, 10),
		Registration: strings.Join(append([]string{c.hook.Program, c.view.Getenv("CLAUDE_PLUGIN_ROOT")}, c.hook.Args...), " "),
		Text:         text, Dir: event.Request.Dir, Asks: asks,
		Latest: func(wanted func(string) bool) transcript.Message { return transcript.Latest(event, wanted) },
		Ended:  func() bool { return transcript.Ended(event) },
	}
}

func (s *stop) deny() (effect.Verdict, string) {
	s.record.Outcome = audit.Denied
	next := classifier.NextStep(effect.Deny)
	if s.record.Rerun != nil {
		next += " `prodgate why` gives them the line to paste."
	}
	return effect.Deny, joinLines(classifier.Explain(s.pending.Asks), next)
}

// ask lifts, shows or holds the call's asks. It returns the verdict to send, and the reason.
func (s *stop) ask() (effect.Verdict, string) {
	uses, refusals := s.store.Lift(s.pending)
	s.record.Approvals, s.record.Note = uses, strings.Join(refusals, "\n")
	if len(uses) > 0 {
		s.record.Outcome, s.record.Rerun = audit.Lifted, nil
		return effect.Allow, ""
	}
	shown := classifier.Explain(s.pending.Asks)
	if s.event.Held() {
		return effect.Deny, s.hold(shown)
	}
	s.record.Outcome = audit.Asked
	return effect.Ask, joinLines(shown, s.record.Note, classifier.NextStep(effect.Ask), s.offer("To be asked less, run in your own terminal: "))
}

// hold issues a code, and shows it to the person with no help from the model: in a
// notice, and in the reason's first line, which is all that some agents display.
func (s *stop) hold(shown string) (reason string) {
	s.record.Outcome = audit.Held
	code, err := s.store.Hold(s.pending)
	if err != nil {
		s.gate.warn(err)
		return joinLines(shown, s.record.Note, "This needs the user's approval, but no code could be issued ("+
			redact.Visible(err.Error())+"). Ask them to run it in their own terminal.")
	}
	s.record.Code = code
	how, retry := "run `prodgate approve "+code+"`", "Once they have approved it in their own terminal, make the same call again."
	if s.canCarryMarker() {
		how, retry = "reply "+code+" or "+how, markerStep(s.pending.Asks, code)
	}
	offer := s.offer("For more like it, a grant in the user's own terminal: ")
	s.notices = append(s.notices, joinLines(shown, "It is held. To allow it once, "+how+".", offer))
	first, rest, _ := strings.Cut(shown, "\n")
	if more := len(s.pending.Asks) - 1; more > 0 {
		first += fmt.Sprintf(" It does %d more, which `prodgate why` lists.", more)
	}
	const wait = "This needs the user's approval: show them the above, and wait. Do not try another way."
	return joinLines(first+" To allow it, "+how+".", rest, s.record.Note, wait, retry, offer)
}

func (s *stop) canCarryMarker() bool {
	_, isCommand := s.event.Request.Action.(classifier.Command)
	unmarkable := func(e effect.Effect) bool { return e.Origin == nil || e.Kind == effect.Unread }
	return isCommand && !s.event.Implied && !slices.ContainsFunc(s.pending.Asks, unmarkable) && transcript.ShowsSpeaker(s.event)
}

func markerStep(asks []effect.Effect, code string) string {
	step := "If they reply with the code, run it again with PRODGATE_OK=" + code + " before each stopped command. " +
		"If they approve it in their own terminal, run it again as it is."
	if !slices.ContainsFunc(asks, func(e effect.Effect) bool { return !e.IsPaidCall() }) {
		step += "\nIf their latest message asks for a number of these calls, that number serves as PRODGATE_OK."
	}
	return step
}

// offer returns a line with the grant that would spare the person more such asks, or "".
func (s *stop) offer(opening string) string {
	command, err := s.store.Offer(s.pending)
	if s.gate.warn(err); command == "" {
		return ""
	}
	return opening + redact.Visible(command)
}

// joinLines leaves out the parts that are empty.
func joinLines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
