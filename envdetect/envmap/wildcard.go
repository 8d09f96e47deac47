package envmap

import (
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"prodgate/envdetect/target"
)

// isSweeping reports whether a pattern or a network covers far more than one team's
// non-production, so that only a trusted map may clear it.
func isSweeping(kind target.Kind, entry Entry) bool {
	const (
		fewestLetters = 4
		widestNetwork = 16 // for IPv4, and three times that for IPv6
	)
	literal := regexp.MustCompile(`\[[^]]*]|[*?]`).ReplaceAllString(entry.Value, "*")
	switch kind {
	case target.Network:
		return entry.network.Bits() < widestNetwork || entry.network.Addr().Is6() && entry.network.Bits() < 3*widestNetwork
	case target.AWSAccount, target.AzureSubscription:
		return true
	case target.Host:
		suffix, _ := publicsuffix.PublicSuffix("a" + literal[strings.LastIndexByte(literal, '*')+1:])
		own := strings.TrimSuffix(strings.TrimSuffix(literal, ".amazonaws.com"), suffix)
		if strings.HasSuffix(literal, ".amazonaws.com") || strings.HasSuffix(literal, "*") {
			return target.TierOfName(own) != target.NonProduction
		}
		literal = own
	case target.TerraformBackend:
		literal = withoutScheme(literal)
	}
	size := len(strings.Join(target.Words(literal), ""))
	if kind == target.Resource { // such a prefix is often a code, as p042t01
		size = len(strings.Trim(literal, "*/-_."))
	}
	return target.TierOfName(literal) != target.NonProduction && size < fewestLetters
}
