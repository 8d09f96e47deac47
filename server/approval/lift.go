package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"prodgate/classifier/effect"
	"prodgate/server/transcript"
)

// A Way is how a person lifted an ask.
type Way string

// The ways.
const (
	// ByReply is a marker with a code that the person said.
	ByReply Way = "reply"
	// ByCount is a marker with the number of paid calls that the person asked for.
	ByCount Way = "count"
	// ByApprove is prodgate approve.
	ByApprove Way = "approve"
	// ByGrant is prodgate grant.
	ByGrant Way = "grant"
)

// A Use is one approval that a call relied on.
type Use struct {
	Way Way `json:"by"`
	// ID is the code, the count or the grant's id.
	ID string `json:"id"`
}

// Lift spends the approvals that together cover all of a call's asks. If any ask
// is left, it spends and returns none, and says why each marker did not count.
func (s *Store) Lift(call Call) (uses []Use, refusals []string) {
	var markers []string
	for i := range call.Asks {
		if marked := call.Asks[i].Origin.Marked(); marked != nil {
			markers = append(markers, marked.Marker)
		}
	}
	var said transcript.Message
	if markers = slices.Compact(markers); slices.ContainsFunc(markers, isNumber) {
		said = call.Latest(func(text string) bool {
			return !slices.ContainsFunc(markers, func(marker string) bool { return !holds(text, marker) })
		})
	}
	// Most asks have nothing to spend, and take no lock.
	p := s.plan(call, call.Run, said)
	if len(p.holds)+len(p.tallies) > 0 || !p.complete && (len(markers) > 0 || p.sawCode) {
		err := s.locked(func() error {
			return s.asSpender(call, func(spender string) (bool, error) {
				p = s.plan(call, spender, said)
				return p.complete, p.spend()
			})
		})
		if err != nil {
			return nil, []string{"The approval could not be recorded, so it does not count: " + err.Error() + "."}
		}
	}
	if p.complete {
		return p.uses, nil
	}
	if len(markers) > 0 && len(p.refusals) == 0 {
		p.refuse("it lifts only the command that it stands before, and another here has none")
	}
	return nil, p.refusals
}

// A plan matches a call's asks with approvals.
type plan struct {
	call    Call
	store   *Store
	spender string
	said    transcript.Message

	complete bool
	// sawCode says that an approved code stands, even if another call has spent it.
	sawCode  bool
	uses     []Use
	refusals []string
	numbers  map[string]bool       // whether each was said
	holds    map[string]*drawnHold // by code
	tallies  map[string]tally      // by file name
}

type drawnHold struct {
	Hold
	on    shelf
	drawn map[string]int
}

// A tally has the paid calls that each spender has made on one number.
type tally map[string]int

func (s *Store) plan(call Call, spender string, said transcript.Message) *plan {
	p := &plan{
		call: call, store: s, spender: spender, said: said,
		complete: true, numbers: map[string]bool{}, holds: map[string]*drawnHold{}, tallies: map[string]tally{},
	}
	names := s.names(standing)
	p.sawCode = slices.ContainsFunc(names, isCode)
	grants, approved := s.standing(names, p.spender)
	// A call that is judged again takes the code that it has already spent.
	slices.SortStableFunc(approved, func(a, b Hold) int { return len(b.UsedBy) - len(a.UsedBy) })
	for i := range call.Asks {
		if e := &call.Asks[i]; e.Verdict != effect.Ask || !p.lift(e, grants, approved) {
			p.complete = false
		}
	}
	return p
}

func (p *plan) lift(e *effect.Effect, grants []Grant, approved []Hold) bool {
	for _, grant := range grants {
		if grant.covers(e, p.call.Dir) {
			return p.use(ByGrant, grant.ID)
		}
	}
	for _, hold := range approved {
		if p.draw(standing, hold, e) {
			return p.use(ByApprove, hold.Code)
		}
	}
	return p.marker(e)
}

func (p *plan) use(way Way, id string) bool {
	if use := (Use{way, id}); !slices.Contains(p.uses, use) {
		p.uses = append(p.uses, use)
	}
	return true
}

func (p *plan) refuse(format string, args ...any) bool {
	if refusal := "The marker does not count: " + fmt.Sprintf(format, args...) + "."; !slices.Contains(p.refusals, refusal) {
		p.refusals = append(p.refusals, refusal)
	}
	return false
}

func (p *plan) marker(e *effect.Effect) bool {
	marked := e.Origin.Marked()
	if marked == nil {
		return false
	}
	number := marked.Marker
	switch {
	case !isCode(number) && !isCount(number):
		return p.refuse("it takes only a number that the user gave")
	case !p.wasSaid(number):
		return p.refuse("the user's own latest message does not hold its number")
	case isCode(number):
		hold, problem := p.store.liveHold(held, number, p.spender)
		if problem != "" {
			return p.refuse("its code %s", problem)
		}
		if hold.Conversation != p.call.Conversation {
			return p.refuse("its code was issued in another conversation")
		}
		return p.draw(held, hold, e) && p.use(ByReply, number) || p.refuse("its code was issued for other arguments, files or targets")
	case !e.IsPaidCall():
		return p.refuse("a number from the user approves only paid calls")
	case e.Times >= effect.Unbounded:
		return p.refuse("the number of calls here has no known bound")
	}
	return p.count(number, max(e.Times, 1))
}

func (p *plan) wasSaid(number string) bool {
	if _, sought := p.numbers[number]; !sought {
		p.numbers[number] = holds(p.said.Text, number)
	}
	return p.numbers[number]
}

// draw takes e from what a code covers.
func (p *plan) draw(on shelf, hold Hold, e *effect.Effect) bool {
	if hold.Conversation != p.call.Conversation {
		return false
	}
	drawn := p.holds[hold.Code]
	if drawn == nil {
		drawn = &drawnHold{hold, on, map[string]int{}}
	}
	fingerprint, times := p.call.fingerprint(e), max(e.Times, 1)
	if drawn.drawn[fingerprint]+times > hold.Covers[fingerprint] {
		return false
	}
	drawn.drawn[fingerprint] += times
	p.holds[hold.Code] = drawn
	return true
}

// count takes calls from the number in the person's message.
func (p *plan) count(number string, calls int) bool {
	const most = 100                // a larger number in a message is more often a year, a port or a size
	left, _ := strconv.Atoi(number) // it is a count
	if left > most {
		return p.refuse("more than %d calls need a code", most)
	}
	name := digest(p.said.ID, p.said.Text, number)
	made, ok := p.tallies[name]
	if !ok {
		made = tally{}
		if err := p.store.read(counts, name, &made); err != nil && !errors.Is(err, fs.ErrNotExist) || made == nil {
			return p.refuse("the record of its use cannot be read")
		}
		delete(made, p.spender)
	}
	for _, calls := range made {
		left -= calls
	}
	if calls > left {
		return p.refuse("it has %d of its calls left, and this makes %d", left, calls)
	}
	made[p.spender] += calls
	p.tallies[name] = made
	return p.use(ByCount, number)
}

func (p *plan) spend() error {
	if !p.complete {
		return nil
	}
	var errs []error
	for code, hold := range p.holds {
		if hold.UsedBy == "" {
			hold.UsedBy, hold.Expires, hold.Shown = p.spender, p.store.now().Add(afterUse), ""
		}
		errs = append(errs, p.store.replace(hold.on, code, hold.Hold))
	}
	for name, made := range p.tallies {
		errs = append(errs, p.store.replace(counts, name, made))
	}
	return errors.Join(errs...)
}
