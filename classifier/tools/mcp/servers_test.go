package mcp_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const publicServers = `{"mcpServers": {
  "neon": {"url": "https://mcp.neon.example"}, "supabase": {"url": "https://mcp.supabase.example"},
  "railway": {"command": "railway", "args": ["mcp"]}, "heroku": {"command": "heroku", "args": ["mcp:start"]},
  "render": {"url": "https://mcp.render.com/mcp"}, "terraform": {"command": "terraform-mcp-server"},
  "mongodb": {"command": "mongodb-mcp-server", "env": {"MDB_MCP_CONNECTION_STRING": "mongodb://docs.main.corp.example"}},
  "redis": {"command": "redis-mcp-server", "args": ["--url", "redis://cache.main.corp.example"]},
  "postgres": {"command": "postgres-mcp", "env": {"DATABASE_URI": "postgres://db.main.corp.example/store"}},
  "kubernetes": {"command": "kubernetes-mcp-server", "env": {"K8S_CONTEXT": "prod"}},
  "aws": {"command": "uvx", "args": ["mcp-proxy-for-aws", "--profile", "staging"], "env": {"AWS_MCP_PROXY_PROFILES": "oncall staging"}},
  "cloudflare": {"url": "https://mcp.cloudflare.com/mcp"}, "sandbox": {"command": "code-runner"},
  "payments": {"url": "https://mcp.payments.example", "headers": {"Authorization": "Bearer sk_live_invented"}}
}}`

func TestPublicServersTools(t *testing.T) {
	m := testbed.New(t)
	m.Write(".mcp.json", publicServers)
	lists, err := txtar.ParseFile("testdata/tools.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, list := range lists.Files {
		server, want, _ := strings.Cut(list.Name, " ")
		for tool := range strings.FieldsSeq(string(list.Data)) {
			if got := judge(t, m, server, tool, `{"project_id": "store-main", "key": "a"}`).Verdict; got.String() != want {
				t.Errorf("%s %s: got %v, want %s", server, tool, got, want)
			}
		}
	}
}

func TestArgumentsAndDefaultsDecide(t *testing.T) {
	m := testbed.New(t)
	m.Write(".mcp.json", publicServers)
	for call, want := range map[string]effect.Verdict{
		`neon explain_sql_statement {"projectId": "store-main", "sql": "UPDATE a SET b = 1 WHERE id = 2"}`:                                effect.Ask,
		`neon complete_query_tuning {"projectId": "store-main", "suggestedSqlStatements": ["DROP TABLE a"]}`:                              effect.Allow,
		`neon complete_query_tuning {"projectId": "store-main", "suggestedSqlStatements": ["DROP TABLE a"], "applyChanges": true}`:        effect.Deny,
		`kubernetes kubectl_rollout {"subCommand": "history", "resourceType": "deployment", "name": "a"}`:                                 effect.Allow,
		`kubernetes kubectl_rollout {"subCommand": "undo", "resourceType": "deployment", "name": "a"}`:                                    effect.Ask,
		`aws run_script {"code": "for n in 'ab':\n  await call_boto3('sqs', 'PurgeQueue', params={'QueueUrl': n})"}`:                      effect.Deny,
		`aws run_script {"code": "await call_boto3('sqs', 'PurgeQueue')", "aws_profile": "staging"}`:                                      effect.Allow,
		`aws run_script {"code": "print(await call_boto3('sqs', 'ListQueues'))"}`:                                                         effect.Allow,
		`cloudflare execute {"code": "async () => { const r = await cloudflare.request({method: 'GET', path: '/a'}); return r.result }"}`: effect.Allow,
		`cloudflare execute {"code": "async () => cloudflare.request({method: 'PUT', path: '/zones/a/dns_records/b'})"}`:                  effect.Ask,
		`sandbox run_code {"language": "python", "code": "import os; os.system('kubectl --context prod delete ns a')"}`:                   effect.Deny,
		`payments cancel_subscription {"id": "a"}`:                                                                                        effect.Ask,
		`payments list_customers {}`: effect.Allow,
	} {
		parts := strings.SplitN(call, " ", 3)
		if got := judge(t, m, parts[0], parts[1], parts[2]).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", call, got, want)
		}
	}
}
