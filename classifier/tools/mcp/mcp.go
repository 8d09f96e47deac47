// Package mcp judges a call of an MCP server's tool. The server's configuration
// gives the target; the tool's SQL or command, or else its name, gives the impact.
package mcp

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/request"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
)

// A call is one tool call, as one configuration of its server would carry it out.
type call struct {
	walk effect.Walk
	// inv has the server's own view.
	inv    effect.Invocation
	server server
	family family
	tool   string
	// words are those of the tool's name.
	words []string
	arguments
}

// Judge reports the effects of a call. serverName is empty where the agent
// joins it to the tool's; input is a JSON object.
func Judge(walk effect.Walk, inv effect.Invocation, serverName, toolName, input string) {
	project := walk.Scene(inv.View).Project
	servers, toolName := find(inv.View, project, serverName, toolName)
	words, arguments := nameWords(toolName), parseArguments(input)
	for _, s := range servers {
		c := call{walk: walk, inv: inv, tool: toolName, words: words, arguments: arguments}
		c.server, c.inv.View = s.started(inv.View, project)
		c.inv.Args, c.inv.Origin = []string{toolName}, &effect.Origin{Text: s.name + " " + toolName + " " + input}
		c.family = c.findFamily()
		if c.exception() != 0 || !c.judgeCode() && !c.judgeAsProgram() && !c.judgeCommand() && !c.judgeSQL() && !c.judgeRequest() {
			c.judgeName()
		}
	}
}

func (c *call) report(e effect.Effect) {
	if e.Operation == "" {
		e.Operation = c.server.name + " " + c.tool
	}
	if e.Locate == nil {
		e.Locate = c.locate
	}
	c.walk.Report(c.inv, e)
}

func (c *call) judgeSQL() bool {
	texts := c.texts("sql", "sql_statement", "sql_statements", "sql_query", "migration_sql", "suggested_sql_statements")
	if len(texts) == 0 && c.family.isInfrastructure() && !c.speaks("mongo", "redis", "elastic", "opensearch") &&
		lexicon.Set("sql psql query execute exec run migration statement transaction").HasAny(c.words...) &&
		!("docs search graphql " + telemetry).HasAny(c.words...) {
		texts = c.texts("query", "queries", "statement", "statements", "query_string", "q", "text", "script")
		if len(texts) == 0 && c.family != microsoft { // whose command is a verb of its own
			texts = c.texts("command")
		}
	}
	if len(texts) == 0 || lexicon.Set("format lint validate parse").HasAny(c.words...) {
		return false
	}
	if lexicon.Set("explain plan").HasAny(c.words...) && !c.analyzes() {
		return false
	}
	connection, _ := c.connection()
	dialect := max(sql.DialectOf(connection.Scheme), sql.DialectOf(c.server.name))
	for _, e := range sql.Effects(dialect, strings.Join(texts, "\n;\n"), c.locate) {
		c.report(e)
	}
	return true
}

// judgeRequest covers the tools that send whatever HTTP request they are given.
func (c *call) judgeRequest() bool {
	r := request.Request{Method: c.text("method"), URL: c.text("url")}
	if r.Method == "" || !strings.HasPrefix(r.URL, "http") || !lexicon.Set("http request fetch curl").HasAny(c.words...) {
		return false
	}
	body, _ := c.argument("body", "data", "json")
	r.Body = body.String()
	request.Judge(c.walk, c.inv, r)
	return true
}
