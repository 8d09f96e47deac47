package script

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

// A statement is SQL that a program sends. It is judged when the program ends,
// since a later call may roll it back or give it a condition.
type statement struct {
	text   string
	inv    effect.Invocation
	sentAt moment
	// builder are the arguments of the call that began it, if a query builder writes it.
	builder *arguments
}

func (c *call) execute(on *connection, text string) value {
	c.databases.used = true
	c.walk.Spend(len(text) / 500)
	if len(on.sent) == 0 {
		c.databases.active = append(c.databases.active, on)
	}
	// A rollback in an error handler, say, takes nothing back when all goes well.
	mayBeSkipped := len(on.sent) > 0 && c.moment().isMoreDoubtful(on.sent[len(on.sent)-1].sentAt)
	if !mayBeSkipped || !strings.EqualFold(strings.Trim(text, "; \n"), "ROLLBACK") {
		on.sent = append(on.sent, statement{text: text, inv: c.invocation(c.node, c.inv.Args...), sentAt: c.moment()})
	}
	c.callBack(unknown)
	return unknown
}

// endTransaction evaluates commit() and rollback(). Python's drivers begin a
// transaction by themselves unless they are told to commit each statement.
func (c *call) endTransaction(method string) value {
	on := c.connectionOf(c.callee)
	if on.begun == len(on.sent) {
		return unknown
	}
	if autocommit := c.setting(c.callee.root(), "autocommit"); method == "rollback" && truthOf(autocommit) == no {
		on.sent = slices.Insert(on.sent, on.begun, statement{text: "BEGIN"})
	}
	c.execute(on, method)
	on.begun = len(on.sent)
	return unknown
}

// noteAutocommit records the ways, besides an assignment, of turning transactions off.
func (c *call) noteAutocommit() {
	if truthOf(c.option("autocommit")) != no || c.option("isolation_level") != nil ||
		lexicon.Set("autocommit set_autocommit set_isolation_level").Has(c.callee.method()) {
		c.configure(c.callee.root(), "autocommit", true)
	}
}

// reportStatements judges all that was sent on a connection as one session.
func (s *session) reportStatements(on *connection) {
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
	local.BackUpBeforeLoss((&tool.Tool{}).NewCall(s.walk, last), on.file, effects)
	for _, found := range effects {
		inv := last
		for _, key := range []string{found.Operation, found.Does} {
			if sender := senders[key]; sender.Origin != nil {
				inv = sender
			}
		}
		s.walk.Report(inv, found)
	}
}
