package powershell

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
)

// The cmdlets of AWS and Azure that change something become commands of their CLIs.

// awsServices are found by how a cmdlet's noun begins. A "|" ends the service's
// prefix where that is too short to tell it by: SECSecret is SEC and Secret.
var awsServices = []awsService{
	{"s3", "s3api"}, {"ec2", "ec2"}, {"rds", "rds"}, {"ddb", "dynamodb"}, {"lm", "lambda"}, {"iam", "iam"}, {"kms", "kms"},
	{"ecs", "ecs"}, {"eks", "eks"}, {"efs", "efs"}, {"elb2", "elbv2"}, {"sqs", "sqs"}, {"sns", "sns"}, {"ssm", "ssm"},
	{"sec|secret", "secretsmanager"}, {"r53", "route53"}, {"cwl", "logs"}, {"cfn", "cloudformation"}, {"rs|cluster", "redshift"},
	{"ct|trail", "cloudtrail"}, {"ct|logging", "cloudtrail"}, {"as|autoscaling", "autoscaling"},
	{"ec|cache", "elasticache"}, {"ec|replicationgroup", "elasticache"},
	{"ecr", "ecr"}, // after the longer one that it begins
}

type awsService struct{ noun, name string }

// awsSettings are the SDK's names for the parameters that choose an account.
var awsSettings = map[string]string{
	"profilename": "profile", "region": "region", "endpointurl": "endpoint", "accesskey": "accessKeyId", "secretkey": "secretAccessKey",
}

// awsOperations are those that a cmdlet's verb and noun do not spell.
var awsOperations = map[string]string{"request-key-deletion": "schedule-key-deletion", "read-object": "get-object"}

var cliVerbs = map[string]string{"remove": "delete", "new": "create", "write": "put", "set": "update", "edit": "modify", "clear": "purge"}

// azureNouns are the resources whose command is not their noun in lower case.
var azureNouns = map[string]string{
	"resourcegroup": "group", "sqldatabase": "sql db", "sqlserver": "sql server", "akscluster": "aks", "containerregistry": "acr",
	"storageaccount": "storage account", "storagecontainer": "storage container", "storageblob": "storage blob",
	"keyvaultsecret": "keyvault secret", "keyvaultkey": "keyvault key", "cosmosdbaccount": "cosmosdb", "rediscache": "redis",
	"postgresqlflexibleserver": "postgres flexible-server", "mysqlflexibleserver": "mysql flexible-server",
	"postgresqlserver": "postgres server", "postgresqlflexibleserverdatabase": "postgres flexible-server db",
}

// cloudCmdlet judges the command if it is one of AWS's or Azure's.
func (c *command) cloudCmdlet() bool {
	verb, noun, _ := strings.Cut(strings.ToLower(c.name), "-")
	resource, isAzure := strings.CutPrefix(noun, "az")
	at := slices.IndexFunc(awsServices, func(s awsService) bool { return strings.HasPrefix(noun, strings.Replace(s.noun, "|", "", 1)) })
	if !isAzure && at < 0 || !isVerbNoun(c.name) && cliVerbs[verb] == "" {
		return false
	}
	own := signature{switches: []string{"force", "passthru", "asjob", "nowait", "deletebucketcontent"}}
	for _, w := range c.words {
		if name := strings.ToLower(strings.TrimPrefix(w.parameter, "-")); name != "" && own.complete(name) == "" &&
			common.complete(name) == "" {
			own.named = append(own.named, name)
		}
	}
	operands := script.Texts(&list{Items: c.bindLoosely(own)})
	switch {
	case c.onlyPretends() || verb == "connect" || verb == "disconnect":
	case isAzure:
		c.azureCmdlet(cmp.Or(azureNouns[resource], resource), cmp.Or(cliVerbs[verb], verb), operands)
	default:
		c.awsCmdlet(awsServices[at], verb, operands)
	}
	return true
}

func (c *command) azureCmdlet(resource, verb string, operands []string) {
	words := append(strings.Fields("az "+resource), verb)
	for parameter, given := range c.bound.Entries {
		if strings.HasSuffix(parameter, "name") {
			operands = append(operands, script.Text(given))
		}
	}
	for _, name := range operands {
		words = append(words, "--name="+name)
	}
	if id := c.text("resourceid", "id"); id != "" {
		words = append(words, "--ids="+id)
	}
	if subscription := script.Text(cmp.Or(c.arg("subscriptionid"), c.Setting("azure", "subscription"))); subscription != "" {
		words = append(words, "--subscription="+subscription)
	}
	c.Run(c.node, words...)
}

func (c *command) awsCmdlet(service awsService, verb string, operands []string) {
	prefix, _, _ := strings.Cut(service.noun, "|")
	operation := cmp.Or(cliVerbs[verb], verb) + "-" + library.Kebab(c.name[len(verb)+1+len(prefix):])
	if service.name == "ec2" && strings.HasSuffix(operation, "-instance") {
		operation = strings.NewReplacer("delete", "terminate", "restart", "reboot", "create", "run").Replace(operation) + "s"
	}
	words := []string{service.name, cmp.Or(awsOperations[operation], operation)}
	if operation == "delete-object" && c.input != nil { // every object of a listing
		words, operands = []string{"s3", "rm", "--recursive", "s3://" + unknown}, nil
	}
	for _, name := range operands {
		words = append(words, "--name="+name)
	}
	settings := &object{}
	for _, w := range c.words {
		name := strings.ToLower(strings.TrimPrefix(w.parameter, "-"))
		if given := c.arg(name); awsSettings[name] != "" {
			settings.Put(awsSettings[name], given)
		} else if script.Is[string](given) || script.Is[*list](given) {
			flag := "-" + strings.Replace(library.Kebab(w.parameter), "bucket-name", "bucket", 1)
			words = append(append(words, flag), script.Texts(given)...)
		}
	}
	c.asCall().RunAWS(words, &arguments{Named: settings}, c.Defaults("aws"))
}

func (c *command) setAWSCredential() value {
	c.Configure("aws", "profile", c.arg("profilename"))
	c.Configure("aws", "accessKeyId", c.arg("accesskey"))
	c.Configure("aws", "secretAccessKey", c.arg("secretkey"))
	return nil
}

func (c *command) setAzureContext() value {
	c.Configure("azure", "subscription", c.arg("subscription", "subscriptionid", "subscriptionname"))
	return nil
}
