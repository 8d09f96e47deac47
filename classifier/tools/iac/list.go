// Package iac declares infrastructure as code.
package iac

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	terraformCLI, terragrunt, terramate, atmos, cdktf, pulumi, cdk, sam, serverless, sst, copilot, eb,
	zappa, chalice, ecspresso, ampx, ansibleAdHoc, ansiblePlaybook, ansibleLocal, packer,
	salt, saltKey, knife, invoke, openstack,
}
