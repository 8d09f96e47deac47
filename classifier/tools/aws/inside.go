package aws

import (
	"cmp"

	"github.com/tidwall/gjson"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/view"
)

// judgeInside judges the operations whose impact is that of what they carry, or
// that change what the rest of the line reaches. It reports whether this is one.
func (r *request) judgeInside() bool {
	switch r.Verb {
	case "ssm send-command":
		if r.value("--document-name") != "AWS-RunShellScript" {
			return false
		}
		provider.Shell(r.Call, cmp.Or(commands(r.text("--parameters"), "commands"), view.Unknown))
	case "ssm start-session":
		startSession(r.Call, r.value("--document-name"), r.text("--parameters"))
	case "ecs execute-command", "ec2-instance-connect ssh", "emr ssh":
		provider.Shell(r.Call, r.value("--command"))
	case "ecs run-task":
		r.runOverride(r.text("--overrides"))
		return false
	case "batch submit-job":
		r.runOverride(r.text("--container-overrides"))
		return false
	case "ec2-instance-connect open-tunnel":
		provider.Forward(r.Call, r.value("--local-port"), "")
	case "eks update-kubeconfig":
		if cluster := r.value("--name"); !r.on("--dry-run") {
			provider.SwitchContext(r.Call, r.value("--kubeconfig"),
				cmp.Or(r.value("--alias"), "arn:aws:eks:"+view.Unknown+":cluster/"+cluster), cluster)
		}
	case "sts assume-role", "sts assume-role-with-web-identity", "sts assume-role-with-saml":
		r.Report(tool.Read, "")
		_, r.View = awsenv.Issue(r.View, r.value("--role-arn"))
	default:
		return r.judgeSQL()
	}
	return true
}

// runOverride judges the commands that replace those of a task's containers.
func (r *request) runOverride(overrides string) {
	for _, command := range append(gjson.Get(overrides, "containerOverrides.#.command").Array(), gjson.Get(overrides, "command")) {
		var args []string
		for _, arg := range command.Array() {
			args = append(args, arg.String())
		}
		if len(args) > 0 {
			provider.Exec(r.Call, args...)
		}
	}
}
