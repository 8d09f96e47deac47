package cloud

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/target"
)

func azTarget(c *tool.Call) target.Target {
	connection := c.Setting("--connection-string", "$AZURE_STORAGE_CONNECTION_STRING").Value
	isEmulated := strings.Contains(connection, "UseDevelopmentStorage=true") || strings.Contains(connection, "AccountName=devstoreaccount1;")
	if c.Operand(0) == "storage" && c.Operand(1) != "account" && isEmulated {
		return target.Target{Label: "Azurite", Local: "the connection string names the storage emulator"}
	}
	var targets []target.Target
	for _, id := range slices.Concat(azList(c, "--ids"), c.Values("--scope", "--url", "--uri", "-u")) {
		if _, rest, ok := strings.Cut(strings.ToLower(id), "/subscriptions/"); ok && !strings.HasPrefix(rest, "{") {
			subscription, _, _ := strings.Cut(rest, "/")
			targets = append(targets, azure.CLI(c.Scene(), envdetect.Setting{Value: subscription, Source: "in the resource's id"}))
		}
	}
	if len(targets) > 0 {
		return target.All(targets...)
	}
	t := provider.Require(azure.CLI(c.Scene(), c.Setting("--subscription")), "subscription", "--subscription", nil)
	return t.Perhaps(azService(c))
}

// azService returns the vault, storage account or registry that a command dials by its own name, whatever the subscription.
func azService(c *tool.Call) target.Target {
	var name envdetect.Setting
	switch group := c.Operand(0); {
	case group == "keyvault" && c.Has("--id"):
		return c.Scene().URL(c.Setting("--id"))
	case group == "keyvault":
		name = c.Setting("--vault-name")
	case group == "storage" && c.Operand(1) != "account":
		name = c.Setting("--account-name", "$AZURE_STORAGE_ACCOUNT")
	case group == "acr" && c.Operand(1) == "repository":
		name = c.Setting("--name", "-n")
	}
	return target.Of(target.Resource, name.Value, name.Source)
}

// azDevOps is the target of the commands that go to a forge, whatever the subscription.
func azDevOps(*tool.Call) target.Target {
	return target.Target{Doubt: "a repository may feed any environment"}
}

func azPipeline(c *tool.Call) target.Target {
	name := c.Setting("--name", "--definition-name")
	return target.Of(target.Workflow, name.Value, name.Source).
		With(target.GitBranch, strings.TrimPrefix(c.Value("--branch"), "refs/heads/"), "--branch")
}
