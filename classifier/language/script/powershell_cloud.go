package script

import (
	"cmp"
	"slices"
	"strings"
)

// The cmdlets of AWS and Azure that change something become commands of their CLIs.

// awsServices are found by how a cmdlet's noun begins. A "|" ends the service's
// prefix where that is too short to tell it by: SECSecret is SEC and Secret.
var awsServices = []awsService{
	{"s3", "s3api"}, {"ec2", "ec2"}, {"rds", "rds"}, {"ddb", "dynamodb"}, {"lm", "lambda"}, {"iam", "iam"}, {"cfn", "cloudformation"},
	{"ecs", "ecs"}, {"eks", "eks"}, {"efs", "efs"}, {"elb2", "elbv2"}, {"sqs", "sqs"}, {"sns", "sns"}, {"ssm", "ssm"},
	{"sec|secret", "secretsmanager"}, {"kms", "kms"}, {"r53", "route53"}, {"cwl", "logs"}, {"ct|trail", "cloudtrail"}, {"ct|logging", "cloudtrail"},
	{"as|autoscaling", "autoscaling"}, {"rs|cluster", "redshift"}, {"ec|cache", "elasticache"}, {"ec|replicationgroup", "elasticache"},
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
	"resourcegroup": "group", "sqldatabase": "sql db", "sqlserver": "sql server", "storageaccount": "storage account", "akscluster": "aks",
	"storagecontainer": "storage container", "storageblob": "storage blob", "keyvaultsecret": "keyvault secret", "keyvaultkey": "keyvault key",
	"cosmosdbaccount": "cosmosdb", "rediscache": "redis", "containerregistry": "acr",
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
		if name := strings.ToLower(strings.TrimPrefix(w.parameter, "-")); name != "" && own.complete(name) == "" && common.complete(name) == "" {
			own.named = append(own.named, name)
		}
	}
	operands := textsOf(&list{items: c.bindLoosely(own)})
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
	for parameter, given := range c.bound.entries {
		if strings.HasSuffix(parameter, "name") {
			operands = append(operands, textOf(given))
		}
	}
	for _, name := range operands {
		words = append(words, "--name="+name)
	}
	if id := cmp.Or(c.text("resourceid"), c.text("id")); id != "" {
		words = append(words, "--ids="+id)
	}
	if subscription := textOf(cmp.Or(c.bound.get("subscriptionid"), c.setting("azure", "subscription"))); subscription != "" {
		words = append(words, "--subscription="+subscription)
	}
	c.run(c.node, words...)
}

func (c *command) awsCmdlet(service awsService, verb string, operands []string) {
	prefix, _, _ := strings.Cut(service.noun, "|")
	operation := cmp.Or(cliVerbs[verb], verb) + "-" + kebab(c.name[len(verb)+1+len(prefix):])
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
		if given := c.bound.get(name); awsSettings[name] != "" {
			settings.put(awsSettings[name], given)
		} else if isA[string](given) || isA[*list](given) {
			words = append(append(words, "-"+strings.Replace(kebab(w.parameter), "bucket-name", "bucket", 1)), textsOf(given)...)
		}
	}
	c.asCall().runAWS(words, []*arguments{{named: settings}, c.defaults("aws")})
}

func (c *command) setAWSCredential() value {
	c.configure("aws", "profile", c.bound.get("profilename"))
	c.configure("aws", "accessKeyId", c.bound.get("accesskey"))
	c.configure("aws", "secretAccessKey", c.bound.get("secretkey"))
	return nil
}

func (c *command) setAzureContext() value {
	c.configure("azure", "subscription", field(c.bound, "subscription", "subscriptionid", "subscriptionname"))
	return nil
}
