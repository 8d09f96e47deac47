package terraform

import (
	"cmp"
	"slices"
	"strings"
)

// An Ingress is what one firewall rule lets in.
type Ingress struct {
	// Sources are separated by commas.
	Sources, Protocol string
	// Ports reads "22", "80-90" or "80,443", and is empty for all of them.
	Ports string
}

// A ruleShape says where a resource type keeps its firewall rules.
type ruleShape struct {
	// block holds the rules, unless the resource is itself one.
	block string
	// sources and ports list the attributes, separated by spaces, that may give each.
	sources, ports string
}

var (
	awsRule   = ruleShape{sources: "cidr_blocks ipv6_cidr_blocks cidr_ipv4 cidr_ipv6"}
	azureRule = ruleShape{sources: "source_address_prefix source_address_prefixes", ports: "destination_port_range destination_port_ranges"}
)

var ruleShapes = map[string]ruleShape{
	"aws_security_group_rule": awsRule, "aws_vpc_security_group_ingress_rule": awsRule,
	"aws_security_group": {"ingress", awsRule.sources, ""}, "aws_default_security_group": {"ingress", awsRule.sources, ""},
	"azurerm_network_security_rule": azureRule, "azurerm_network_security_group": {"security_rule", azureRule.sources, azureRule.ports},
	"google_compute_firewall": {"allow", "source_ranges", "ports"},
}

// ingressOf returns the rules of an object that let traffic in.
func ingressOf(resourceType string, value any) []Ingress {
	shape, isFirewall := ruleShapes[resourceType]
	object, _ := value.(map[string]any)
	if !isFirewall || object == nil {
		return nil
	}
	rules := []any{object}
	if shape.block != "" {
		rules, _ = object[shape.block].([]any)
	}
	var all []Ingress
	outer := attributesOf(object)
	for _, rule := range rules {
		inner := attributesOf(rule)
		// Google keeps the sources and the direction beside the rules.
		get := func(name string) string { return cmp.Or(inner[name], outer[name]) }
		join := func(names string) string {
			var values []string
			for name := range strings.FieldsSeq(names) {
				values = append(values, get(name))
			}
			return strings.Join(slices.DeleteFunc(values, func(value string) bool { return value == "" }), ",")
		}
		direction := strings.ToLower(cmp.Or(get("direction"), get("type")))
		if direction == "egress" || direction == "outbound" || get("access") == "Deny" || get("disabled") == "true" {
			continue
		}
		ports := join(shape.ports)
		if from, to := get("from_port"), get("to_port"); from != to {
			ports = from + "-" + to
		} else if from != "" {
			ports = from
		}
		all = append(all, Ingress{join(shape.sources), cmp.Or(get("protocol"), get("ip_protocol")), ports})
	}
	return all
}

// newIngress returns the rules that an object has after a change and had not before.
func newIngress(resourceType string, before, after any) []Ingress {
	old := ingressOf(resourceType, before)
	return slices.DeleteFunc(ingressOf(resourceType, after), func(rule Ingress) bool { return slices.Contains(old, rule) })
}
