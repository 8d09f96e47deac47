package mcp_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const servers = `{"mcpServers": {
  "ledger": {"command": "npx", "args": ["-y", "sql-bridge", "postgres://me:hunter2@db.main.corp.example/ledger"]},
  "trial": {"command": "docker", "args": ["run", "-e", "DATABASE_URI=postgres://db.trial.corp.example/x", "bridge"]},
  "chosen": {"command": "postgres-mcp", "env": {"DATABASE_URI": "${CHOSEN:-postgres://localhost/store_trial}"}},
  "unset": {"command": "postgres-mcp", "env": {"DATABASE_URI": "${NOWHERE}"}},
  "shop": {"command": "mcp-server-mysql", "env": {"MYSQL_HOST": "10.50.1.1"}},
  "carts": {"command": "mongodb-mcp-server", "args": ["--connectionString=mongodb://docs.main.corp.example/carts"]},
  "cache": {"command": "redis-mcp-server", "env": {"REDIS_HOST": "cache.main.corp.example"}},
  "cloud": {"command": "uvx", "args": ["awslabs.aws-api-mcp-server"], "env": {"AWS_PROFILE": "oncall"}},
  "manual": {"command": "uvx", "args": ["awslabs.aws-documentation-mcp-server"], "env": {"AWS_PROFILE": "oncall"}},
  "eks": {"command": "uvx", "args": ["awslabs.eks-mcp-server"], "env": {"AWS_PROFILE": "oncall"}},
  "aurora": {"command": "uvx", "args": ["awslabs.postgres-mcp-server"], "env": {"AWS_PROFILE": "oncall"}},
  "wrapped": {"command": "sh", "args": ["-c", "sql-bridge 'postgres://db.main.corp.example/ledger'"]},
  "k8s": {"command": "npx", "args": ["bridge"]},
  "supabase": {"url": "https://mcp.supabase.example/mcp?project_ref=store-main"},
  "admin": {"url": "https://admin.main.corp.example/mcp"},
  "tracker": {"url": "https://mcp.tracker.example"},
  "github": {"url": "https://api.githubcopilot.com/mcp/"},
  "billing": {"command": "npx", "args": ["@stripe/mcp", "--api-key=sk_live_hunter2"]},
  "ssh": {"command": "ssh-mcp", "args": ["--host=app1"]}
}}`

func judge(t testing.TB, m *testbed.Machine, server, tool, arguments string) classifier.Judgement {
	return m.Classifier.Judge(t.Context(), m.Request(classifier.MCPCall{Server: server, Tool: tool, Arguments: arguments}))
}

var calls = map[effect.Verdict][]string{
	effect.Allow: {
		`ledger query {"query": "SELECT 'DROP TABLE x'"}`,
		`ledger list_tables {}`,
		`ledger explain_query {"sql": "DELETE FROM carts"}`,
		`trial execute_sql {"sql": "DROP TABLE carts"}`,
		`chosen execute_sql {"sql": "TRUNCATE carts"}`,
		`carts find {"collection": "orders", "filter": {}}`,
		`cloud call_aws {"cli_command": "aws s3 ls"}`,
		`manual recommend {"url": "https://docs.example"}`,
		`k8s kubectl_delete {"resourceType": "namespace", "name": "x"}`,
		`k8s pods_list {"context": "prod"}`,
		`k8s pods_exec {"context": "prod", "name": "web", "command": ["cat", "/etc/hosts"]}`,
		`supabase search_docs {"query": "drop table"}`,
		`tracker delete_issue {"name": "prod is down", "environment": "production"}`,
		`browser browser_click {"element": "Delete"}`,
		`github create_issue {"title": "prod"}`,
		`github push_files {"branch": "topic"}`,
		`ssh exec {"command": "uptime"}`,
		`cache zrange {"key": "scores"}`,
		`cache dbsize {}`,
		`cloud execute_log_insights_query {"query_string": "fields @message"}`,
		`ledger get_query_plan {"query": "DELETE FROM carts"}`,
		`supabase generate_typescript_types {}`,
		`k8s kubectl_rollout {"context": "prod", "subCommand": "status", "name": "web"}`,
		`k8s kubectl_generic {"context": "prod", "command": "delete", "resourceType": "ns", "name": "x", "flags": {"dry-run": "client"}}`,
		`cloud InfluxDBListBuckets {}`,
		`cloud get-cost-and-usage {}`,
		`cloud execute_promql_query {"query": "up"}`,
		`cloud deploy_serverless_app_help {}`,
		`cloud ecs_resource_management {"api_operation": "DescribeServices"}`,
		`k8s stop_port_forward {"context": "prod", "id": "1"}`,
		`k8s kubectl_context {"operation": "set", "name": "prod"}`,
		`cloudflare set_active_account {}`,
		`github create_branch {"branch": "fix/prod-crash"}`,
		`web http_request {"method": "GET", "url": "https://api.main.corp.example/orders"}`,
		`files write_file {"path": "new.txt", "content": "DROP TABLE carts"}`,
	},
	effect.Ask: {
		`ide executeCode {"code": "import shutil; shutil.rmtree('drafts')"}`,
		`ledger execute {"statement": "UPDATE carts SET n = 1 WHERE id = 2"}`,
		`ledger frobnicate {}`,
		`cloud log_group_create {}`,
		`cloud resolve_support_case {}`,
		`cloud remove_tag_from_instance {}`,
		`cloud get_or_create_role {}`,
		`cloud cache_delete_many {"keys": ["a"]}`,
		`cloud manage_aws_glue_connection_types {"operation": "deregister"}`,
		`neon complete_query_tuning {"applyChanges": true}`,
		`terraform action_run {"run_action": "apply"}`,
		`admin graphql_query {"query": "mutation { refund(id: 7) { ok } }"}`,
		`billing create_refund {}`,
		`web http_request {"method": "DELETE", "url": "https://api.main.corp.example/orders/7"}`,
		`files write_file {"path": ".prodgate.yaml", "content": "version: 1"}`,
		`files delete_file {"path": ".env.main"}`,
		`unset execute_sql {"sql": "DROP TABLE carts"}`,
		`unlisted run {"sql": "DROP TABLE carts"}`,
		`carts delete-many {"collection": "orders", "filter": {"id": 7}}`,
		`carts aggregate {"pipeline": [{"$out": "orders"}]}`,
		`cache set {"key": "a"}`,
		`cache lpop {"name": "jobs"}`,
		`engine remove_volume {"volume_name": "uploads"}`,
		`k8s kubectl_apply {"manifest": "{kind: Pod, apiVersion: v1, metadata: {name: web, namespace: ledger}}"}`,
		`k8s kubectl_rollout {"context": "prod", "subCommand": "undo", "name": "web"}`,
		`k8s kubectl_scale {"context": "oncall", "name": "web"}`,
		`k8s pods_delete {"name": "web", "namespace": "ledger"}`,
		`admin delete_user {"id": 7}`,
		`github run_workflow {"workflow_id": "go.yml", "inputs": {"env": "prod"}}`,
		`github push_files {"branch": "shipping"}`,
		`ssh exec {"command": "systemctl restart web"}`,
	},
	effect.Deny: {
		`ledger query {"sql": "SELECT 1; DROP TABLE carts"}`,
		`cloud cache_flush_all {}`,
		`cloud delete_resource {"resource_type": "AWS::RDS::DBInstance"}`,
		`cloud ecs_resource_management {"api_operation": "DeleteCluster"}`,
		`azure storage {"command": "storage_account_delete", "parameters": {"subscription": "50000000-0000-0000-0000-000000000001"}}`,
		`cloud ExecuteTerraformCommand {"command": "destroy", "working_directory": "."}`,
		`ledger query {"text": "DROP TABLE carts"}`,
		`ledger run_sql {"params": {"sql": "DROP TABLE carts"}}`,
		`aurora run_query {"sql": "DROP TABLE carts"}`,
		`wrapped query {"sql": "DROP TABLE carts"}`,
		`eks manage_eks_stacks {"operation": "delete", "cluster_name": "store"}`,
		`k8s kubectl_generic {"context": "prod", "command": "delete", "resourceType": "pvc", "name": "data"}`,
		`k8s kubectl_delete {"context": "prod", "manifest": "{kind: Namespace, apiVersion: v1, metadata: {name: store}}"}`,
		`k8s execute_command {"context": "prod", "command": "helm uninstall web"}`,
		`ledger drop_table {"tableName": "carts"}`,
		`trial run_sql {"connectionString": "postgres://10.50.0.4/x", "sqlStatements": ["SELECT 1", "TRUNCATE carts"]}`,
		`shop mysql_query {"sql": "DELETE FROM carts"}`,
		`carts delete-many {"collection": "orders", "filter": {}}`,
		`cache execute_command {"command": "FLUSHALL"}`,
		`cloud call_aws {"cli_command": "aws s3 rb s3://invoices"}`,
		`cloud use_aws {"service_name": "dynamodb", "operation_name": "delete_table"}`,
		`k8s resources_delete {"context": "oncall", "kind": "PersistentVolumeClaim", "name": "data"}`,
		`k8s call_kubectl {"context": "oncall", "command": "kubectl delete ns store"}`,
		`k8s uninstall_helm_chart {"context": "oncall", "name": "web"}`,
		`supabase apply_migration {"query": "DROP TABLE carts"}`,
		`desktop start_process {"command": "kubectl --context prod delete ns store"}`,
	},
}

func TestCalls(t *testing.T) {
	m := testbed.New(t)
	m.Write(".mcp.json", servers)
	m.Write("main.tf", `provider "aws" {}`)
	for want, lines := range calls {
		for _, line := range lines {
			parts := strings.SplitN(line, " ", 3)
			got := judge(t, m, parts[0], parts[1], parts[2])
			if message := classifier.Explain(got.Effects); got.Verdict != want || strings.Contains(message, "hunter2") {
				t.Errorf("%s\n  got %v, want %v\n%s", line, got.Verdict, want, message)
			}
		}
	}
}

func TestEachAgentsConfiguration(t *testing.T) {
	const entry = `{"main-db": {"command": "x", "env": {"URL": "postgres://db.main.corp.example"}}}`
	for file, text := range map[string]string{
		"~/.claude.json":        `{"mcpServers": {"main-db": {"args": ["postgres://localhost"]}}, "projects": {"PROJECT": {"mcpServers": ` + entry + `}}}`,
		".cursor/mcp.json":      `{"mcpServers": {"main-db": {"command": "x", "envFile": "${workspaceFolder}/.env.main"}}}`,
		".gemini/settings.json": "// Ours\n" + `{"mcpServers": ` + entry + `,}`,
		".vscode/mcp.json":      `{"servers": ` + entry + `}`,
		"~/.codex/config.toml":  "[mcp_servers.main-db]\ncommand = 'x'\nenv = {URL = 'postgres://db.main.corp.example'}",
		"opencode.json":         `{"mcp": {"main-db": {"command": ["x", "postgres://db.main.corp.example"]}}}`,
	} {
		m := testbed.New(t)
		m.Write(file, strings.ReplaceAll(text, "PROJECT", m.Project))
		for _, names := range [][2]string{{"main-db", "query"}, {"", "main_db_query"}} {
			if got := judge(t, m, names[0], names[1], `{"query": "DROP TABLE carts"}`); got.Verdict != effect.Deny {
				t.Errorf("%s, %q: got %v\n%s", file, names, got.Verdict, classifier.Explain(got.Effects))
			}
		}
	}
}

func TestMalformedConfigurationIsNamed(t *testing.T) {
	m := testbed.New(t)
	m.Write(".mcp.json", `{"mcpServers": {"ledger": hunter2}}`)
	got := judge(t, m, "ledger", "query", `{"sql": "DROP TABLE carts"}`)
	if message := classifier.Explain(got.Effects); got.Verdict != effect.Ask || !strings.Contains(message, ".mcp.json, but it is malformed") {
		t.Errorf("got %v\n%s", got.Verdict, message)
	}
}

func TestToolOfAProjectUsesItsDatabase(t *testing.T) {
	m := testbed.New(t)
	m.Write(".env", "DATABASE_URL=postgres://db.main.corp.example/store\n")
	for _, call := range [][3]string{{"prisma", "migrate-reset", `{"projectCWD": "."}`}, {"boost", "tinker", `{"code": "Cart::truncate();"}`}} {
		if got := judge(t, m, call[0], call[1], call[2]); got.Verdict != effect.Deny {
			t.Errorf("%s: got %v", call, got.Verdict)
		}
	}
}

func TestServerOfARepositoryHoldsInItsFolders(t *testing.T) {
	m := testbed.New(t)
	m.Write(".git/HEAD", "ref: refs/heads/main\n")
	m.Write("~/.claude.json", `{"projects": {"`+m.Project+`": `+servers+`}}`)
	m.Project = m.Path("drafts")
	if got := judge(t, m, "ledger", "query", `{"sql": "DROP TABLE carts"}`); got.Verdict != effect.Deny {
		t.Errorf("got %v", got.Verdict)
	}
}

func FuzzCall(f *testing.F) {
	for _, lines := range calls {
		for _, line := range lines {
			parts := strings.SplitN(line, " ", 3)
			f.Add(parts[0], parts[1], parts[2])
		}
	}
	m := testbed.New(f)
	m.Write(".mcp.json", servers)
	f.Fuzz(func(t *testing.T, server, tool, arguments string) {
		testbed.NoFaultIn(t, m, classifier.MCPCall{Server: server, Tool: tool, Arguments: arguments})
	})
}

// FuzzEntry is apart from FuzzCall because writing the file takes most of a run.
func FuzzEntry(f *testing.F) {
	for _, entry := range gjson.Get(servers, "mcpServers").Map() {
		f.Add(entry.Raw)
	}
	m := testbed.New(f)
	f.Fuzz(func(t *testing.T, entry string) {
		if err := os.WriteFile(m.Path(".mcp.json"), []byte(`{"mcpServers": {"it": `+entry+`}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		testbed.NoFaultIn(t, m, classifier.MCPCall{Server: "it", Tool: "query", Arguments: `{"sql": "DROP TABLE carts"}`})
	})
}
