package library

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

// A statement is SQL that a program sends. It is judged when the program ends,
// since a later call may roll it back or give it a condition.
type statement struct {
	text   string
	inv    effect.Invocation
	sentAt script.Moment
	// builder are the arguments of the call that began it, if a query builder writes it.
	builder *arguments
}

func (c *Call) execute(on *connection, text string) value {
	c.databases.used = true
	c.Walk.Spend(len(text) / 500)
	if len(on.sent) == 0 {
		c.databases.active = append(c.databases.active, on)
	}
	// A rollback in an error handler, say, takes nothing back when all goes well.
	mayBeSkipped := len(on.sent) > 0 && c.Moment().IsMoreDoubtful(on.sent[len(on.sent)-1].sentAt)
	if !mayBeSkipped || !strings.EqualFold(strings.Trim(text, "; \n"), "ROLLBACK") {
		on.sent = append(on.sent, statement{text: text, inv: c.Invocation(c.Node, c.Inv.Args...), sentAt: c.Moment()})
	}
	c.callBack(unknown)
	return unknown
}

// endTransaction evaluates commit() and rollback(). Python's drivers begin a
// transaction by themselves unless they are told to commit each statement.
func (c *Call) endTransaction(method string) value {
	on := c.connectionOf(c.Callee)
	if on.begun == len(on.sent) {
		return unknown
	}
	if autocommit := c.Setting(c.Callee.Root(), "autocommit"); method == "rollback" && script.TruthOf(autocommit) == script.No {
		on.sent = slices.Insert(on.sent, on.begun, statement{text: "BEGIN"})
	}
	c.execute(on, method)
	on.begun = len(on.sent)
	return unknown
}

// noteAutocommit records the ways, besides an assignment, of turning transactions off.
func (c *Call) noteAutocommit() {
	if script.TruthOf(c.Option("autocommit")) != script.No || c.Option("isolation_level") != nil ||
		lexicon.Set("autocommit set_autocommit set_isolation_level").Has(c.Callee.Method()) {
		c.Configure(c.Callee.Root(), "autocommit", true)
	}
}

// reportStatements judges all that was sent on a connection as one session.
func (s *Session) reportStatements(on *connection) {
	session := sql.Session{Dialect: on.dialect, Locate: on.locate}
	for _, sent := range on.sent {
		session.Run(sent.text)
	}
	effects := session.Close()
	// Each effect is shown at the first call that has its operation when judged alone.
	senders := map[string]effect.Invocation{}
	if len(on.sent) > 1 && effects[0].Impact != effect.Read {
		for _, sent := range slices.Backward(on.sent) {
			for _, alone := range sql.Effects(on.dialect, sent.text, nil) {
				senders[alone.Operation], senders[alone.Does] = sent.inv, sent.inv
			}
		}
	}
	last := on.sent[len(on.sent)-1].inv
	local.BackUpBeforeLoss((&tool.Tool{}).NewCall(s.Walk, last), on.file, effects)
	for _, found := range effects {
		inv := last
		if slices.Contains(found.Resources, everyTable) {
			found.Does, found.Resources = "drops every table", nil
		}
		if found.Impact == effect.Destructive && reach.IsGuess(on.locate()) {
			found.Impact, found.MayDestroy = effect.Write, true
		}
		for _, key := range []string{found.Operation, found.Does} {
			if sender := senders[key]; sender.Origin != nil {
				inv = sender
			}
		}
		s.Walk.Report(inv, found)
	}
}
