package aws

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A subject is what an operation changes.
type subject struct {
	// own names the thing itself, and all adds what holds it.
	own, all []string
	// owners are the accounts that its ARNs name.
	owners []envdetect.Setting
}

func (r *request) subject() (s subject) {
	options := r.traits
	if len(options) == 0 { // a command of the CLI's own, which has no model
		options = []string{"--stack-name", "--service", "--cluster", "--cluster-ids"}
	}
	for _, option := range options {
		if !strings.HasPrefix(option, "--") {
			continue
		}
		for _, value := range r.values(option) {
			name, account := resourceName(value)
			if r.service == "organizations" && option == "--account-id" {
				account = value
			}
			s.all = append(s.all, name)
			owner := envdetect.Setting{Value: account, Source: option}
			if account != "" && view.Known(account) && !slices.Contains(s.owners, owner) {
				s.owners = append(s.owners, owner)
			}
		}
		if s.own == nil { // the table lists its option first
			s.own = s.all
		}
	}
	s.all = slices.Concat(s.all, r.innerNames())
	return s
}

// innerNames returns the names that stand inside an option's value.
func (r *request) innerNames() []string {
	switch {
	case r.Verb == "dynamodb batch-write-item":
		return slices.Sorted(maps.Keys(gjson.Parse(r.text("--request-items")).Map()))
	case r.Verb == "dynamodb transact-write-items":
		return fields(r.text("--transact-items"), "TableName")
	case r.service == "logs" && strings.HasPrefix(r.value("--log-group-name"), "/"): // as in /aws/lambda/NAME
		return strings.Split(r.value("--log-group-name"), "/")[1:]
	}
	return nil
}

// locate returns the caller's account and the owners'.
func (r *request) locate(owners []envdetect.Setting) target.Target {
	t := r.Locate()
	for _, owner := range owners {
		if t.Local == "" {
			t = target.All(t, awsenv.Account(r.Scene(), owner.Value, owner.Source))
		}
	}
	return t
}

func (r *request) change(impact effect.Impact, does string) {
	s := r.subject()
	if impact == tool.Destructive && strings.HasPrefix(r.operation, "delete-") && provider.Temporary(s.own...) {
		impact = tool.Write
	}
	if r.partial && impact == tool.Write {
		impact = tool.CannotTell
	}
	r.Emit(effect.Effect{
		Impact: impact, Does: provider.Phrase(r.Call, does, s.own), Resources: s.all,
		Locate: func() target.Target { return r.locate(s.owners) },
	})
}

// resourceName returns the name, and the account if any, in an ARN, a queue's URL or a plain name.
func resourceName(value string) (name, account string) {
	if parts := strings.SplitN(value, ":", 6); len(parts) == 6 && parts[0] == "arn" {
		name = parts[5]
		if at := strings.IndexAny(name, "/:"); at >= 0 && parts[2] != "s3" {
			name = name[at+1:] // after the type, as in table/carts
		}
		return name, awsenv.AccountOfARN(value)
	}
	if parts := strings.Split(value, "/"); len(parts) == 5 && strings.HasPrefix(value, "http") && len(parts[3]) == 12 {
		return parts[4], parts[3]
	}
	return value, ""
}
