package kubernetes

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var eksctl = &tool.Tool{
	Names: "eksctl",
	About: "The AWS account of --profile or the environment, and the cluster's name.",
	Flags: tool.Flags{Help: "-h", Values: `-p --profile -r --region -n --name -c --cluster -f --config-file --kubeconfig --namespace -N
		--nodes -m --nodes-min -M --nodes-max -t --node-type --version --timeout -o --output -v --verbose -C --color --enable-types
		--disable-types`},
	Target:        eksTarget,
	DryRun:        tool.Flag("--dry-run"),
	ResourceFlags: "-n --name -c --cluster",
	Rules: []tool.Rule{
		{Verbs: "get|info, utils describe-*|schema|nodegroup-health", Impact: tool.Read},
		{Verbs: "utils write-kubeconfig", Then: writeEKSContext},
		{Verbs: "upgrade|update cluster, create iamserviceaccount, utils associate-iam-oidc-provider|install-vpc-controllers|" +
			"migrate-to-*|set-public-access-cidrs|update-aws-node|update-coredns|update-kube-proxy|update-cluster-endpoints|" +
			"update-cluster-logging|update-cluster-vpc-config", When: awaitsApproval, Impact: tool.Read},
		{Verbs: "delete nodegroup|ng|iamserviceaccount",
			When: func(c *tool.Call) bool { return c.Has("-f", "--config-file") && awaitsApproval(c) }, Impact: tool.Read},
		{Verbs: "delete cluster", Impact: tool.Destructive, Does: "deletes the cluster"},
		{Verbs: "delete nodegroup|ng", Impact: tool.Destructive, Does: "terminates every instance of the node group"},
		{Verbs: "utils update-cluster-logging", When: tool.Given("--disable-types"), Impact: tool.Destructive, Does: "stops the logs of"},
		{Verbs: "create cluster", Impact: tool.Write, Does: "creates the cluster", Then: writeEKSContext},
		{Verbs: "create|delete|scale|drain|set|unset|update|upgrade|enable|associate|disassociate|register|deregister|utils *", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{
			"eksctl get nodegroup -c main -p prod", "eksctl upgrade cluster --name main -p prod",
			"eksctl create cluster -p prod --dry-run",
		},
		NonProd: []string{"eksctl delete cluster --name trial"},
		Write: []string{
			"eksctl scale nodegroup -c main -n web -N 4 -p oncall", "eksctl upgrade cluster --name main --approve -p prod",
			"eksctl utils update-authentication-mode -c main --authentication-mode API -p prod",
		},
		Destructive: []string{
			"AWS_PROFILE=oncall eksctl delete cluster main", "eksctl delete ng -c main -n web -p prod",
			"eksctl delete cluster -n corp-main-eks",
			"eksctl utils write-kubeconfig -c main -p oncall && kubectl delete ns store",
		},
	},
}

// awaitsApproval holds where eksctl only prints its plan.
func awaitsApproval(c *tool.Call) bool { return !c.Has("--approve") || c.Value("--approve") == "false" }

func eksTarget(c *tool.Call) target.Target {
	file := c.Value("-f", "--config-file")
	t := aws.Target(c.Scene(), aws.Query{Client: aws.GoSDK, Profile: c.Setting("--profile", "-p")})
	return t.With(target.Resource, eksClusterName(c), file).With(target.ValuesFile, c.View.Short(file), "--config-file")
}

func eksClusterName(c *tool.Call) string {
	if file := c.Value("-f", "--config-file"); file != "" {
		if objects := manifestsAt(c, file, false); len(objects) > 0 {
			return objects[0].name
		}
	}
	return cmp.Or(c.Value("-c", "--cluster"), c.Value("-n", "--name"), c.Object(0))
}

func writeEKSContext(c *tool.Call) {
	if c.On("--dry-run") || c.Value("--set-kubeconfig-context") == "false" || c.Value("--write-kubeconfig") == "false" {
		c.Report(tool.Read, "")
		return
	}
	provider.SwitchContext(c, kubeconfigOf(c), view.Unknown, eksClusterName(c)) // the context's name holds the caller's IAM user
}
