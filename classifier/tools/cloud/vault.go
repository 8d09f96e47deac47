package cloud

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var vault = &tool.Tool{
	Names: "vault",
	About: "The host in -address or VAULT_ADDR.",
	Flags: tool.Flags{SingleDash: true, Values: `-address -namespace -ns -mount -field -format -method -path -version -versions
		-ca-cert -policy -ttl -role -mode`},
	Target: hashicorpTarget("-address", "$VAULT_ADDR", "8200"),
	DryRun: tool.Flag("-output-curl-string", "-output-policy"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "read|unwrap, kv get", Impact: tool.Read, PrintsSecret: true, Does: "prints the secret"},
		{Verbs: "list|status|login|path-help|print|monitor|debug|server|agent|proxy|version-history, kv metadata get, policy fmt, " +
			"write auth/*/login, pki health-check|list-intermediates|verify-sign, events subscribe, token renew|capabilities, " +
			"operator members|key-status|usage|utilization|diagnose, operator raft list-peers, operator raft snapshot save|inspect, " +
			"operator raft autopilot state|get-config, kv|audit|auth|lease|namespace|plugin|policy|secrets|token list|read|lookup|" +
			"info|help", Impact: tool.Read},
		{Verbs: "kv destroy, kv metadata delete", Impact: tool.Destructive, Does: "destroys every trace of the secret"},
		{Verbs: "secrets|auth disable, namespace delete, delete sys/mounts/*|sys/auth/*", Impact: tool.Destructive,
			Does: "deletes all that is stored under"},
		{Verbs: "audit disable, delete sys/audit/*", Impact: tool.Destructive, Does: "stops the audit log"},
		{Verbs: "lease revoke", When: tool.Flag("-prefix"), Impact: tool.Destructive, Does: "revokes every lease under"},
		{Verbs: "operator raft snapshot restore", Impact: tool.Destructive, Does: "replaces all data with the snapshot"},
		{Verbs: "operator *, token *", Impact: tool.Write, Resources: provider.None},
		{Verbs: "write|patch|delete, kv put|patch|delete|undelete|rollback|enable-versioning, kv metadata put|patch, " +
			"secrets|auth|audit enable|tune|move, policy write|delete, lease renew|revoke, namespace create|patch|lock|unlock, " +
			"plugin register|deregister|reload, pki issue|reissue, transit import|import-version", Impact: tool.Write, Resources: provider.First},
	},
	Examples: tool.Examples{
		Read:    []string{"VAULT_ADDR=https://vault.main.corp.example vault kv get secret/web"},
		NonProd: []string{"vault secrets disable secret"},
		Write: []string{
			"vault kv put -address=https://vault.main.corp.example:8200 secret/web token=x",
			"VAULT_ADDR=https://vault.main.corp.example vault delete list",
		},
		Destructive: []string{"VAULT_ADDR=https://vault.main.corp.example vault kv metadata delete secret/web"},
	},
}

// hashicorpTarget returns the Target of a client whose address is a flag, a variable or a port of this machine.
func hashicorpTarget(flag, variable, port string) func(*tool.Call) target.Target {
	return func(c *tool.Call) target.Target {
		address := c.Setting(flag, variable).Or(envdetect.Setting{Value: "127.0.0.1:" + port, Source: "the default address"})
		namespace := c.Setting("-namespace", "$"+strings.ToUpper(c.Name)+"_NAMESPACE")
		return c.Scene().URL(address).With(target.KubeNamespace, namespace.Value, namespace.Source)
	}
}
