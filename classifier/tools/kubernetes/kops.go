package kubernetes

import (
	"cmp"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
)

var kops = &tool.Tool{
	Names: "kops",
	About: "The cluster of --name, KOPS_CLUSTER_NAME or the current context, or else the AWS account of its state store.",
	Flags: tool.Flags{Help: "-h", Values: `--name --state --config --kubeconfig -f --filename -o --output --target --out --zones
		--instance-group --wait --set -v`},
	Target: kopsTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "export kubeconfig|kubecfg", Then: func(c *tool.Call) {
			name := cmp.Or(kopsCluster(c).Value, kube.CurrentContext(c.View, ""))
			provider.SwitchContext(c, kubeconfigOf(c), name, name)
		}},
		{Verbs: "get|validate|describe, toolbox dump|template", Impact: tool.Read},
		{Verbs: "update|rolling-update|upgrade|reconcile, delete cluster|clusters|instance", When: tool.Lacks("--yes", "-y"), Impact: tool.Read},
		{Verbs: "delete cluster|clusters", Impact: tool.Destructive, Does: "deletes the cluster"},
		{Verbs: "delete instancegroup|instancegroups|ig", Impact: tool.Destructive, Does: "terminates every instance of the group"},
		{Verbs: "delete", When: tool.Given("-f", "--filename"), Impact: tool.Destructive,
			Does: "deletes the clusters and instance groups in its file"},
		{Verbs: "create|edit|replace|delete|update|rolling-update|upgrade|reconcile|promote|trust|distrust", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"kops delete cluster --name k8s.main.corp.example", "kops rolling-update cluster prod.k8s.local"},
		NonProd: []string{"kops delete cluster dev.k8s.local --yes", "kops update cluster --name blue.k8s.local --state s3://kops --yes"},
		Write:   []string{"KOPS_CLUSTER_NAME=prod.k8s.local kops update cluster --yes", "kops edit ig nodes --name k8s.main.corp.example"},
		Destructive: []string{
			"kops delete cluster k8s.main.corp.example -y",
			"AWS_PROFILE=oncall kops delete cluster --name blue.k8s.local --state s3://kops --yes",
		},
	},
}

func kopsCluster(c *tool.Call) envdetect.Setting {
	flag := c.Setting("--name", "$KOPS_CLUSTER_NAME")
	if strings.HasPrefix(c.Operand(1), "cluster") || c.Operand(0) == "export" {
		return envdetect.Setting{Value: c.Operand(2), Source: "the cluster's name"}.Or(flag)
	}
	return flag
}

func kopsTarget(c *tool.Call) target.Target {
	// A cluster's name is a domain, and the name of the context that kops writes.
	name, scene := kopsCluster(c), c.Scene()
	t := kube.Target(scene, kube.Settings{Context: name}).With(target.Host, name.Value, name.Source)
	if strings.HasPrefix(c.Setting("--state", "$KOPS_STATE_STORE").Value, "s3://") {
		account := aws.Target(scene, aws.Query{Client: aws.GoSDK})
		t = t.Perhaps(account).Otherwise(account)
	}
	return t
}
