package provider

import (
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// OpensPort says what a rule does that lets Everyone in BeyondWeb.
const OpensPort = "opens a non-web port to the whole internet through"

// Everyone reports whether a source of traffic is the whole internet.
func Everyone(source string) bool {
	return strings.Contains(source, "0.0.0.0/0") || strings.Contains(source, "::/0") ||
		lexicon.Set("* any internet").Has(strings.ToLower(source))
}

// BeyondWeb reports whether a protocol and its ports ("22", "80-90", "80,443", or
// "" for all) let in more than pings and web traffic. An unknown port does not.
func BeyondWeb(protocol, ports string) bool {
	if protocol = strings.ToLower(protocol); strings.HasPrefix(protocol, "icmp") || protocol == "1" {
		return false
	}
	if protocol == "-1" || protocol == "all" {
		return true
	}
	for span := range strings.SplitSeq(ports, ",") {
		from, to, isRange := strings.Cut(span, "-")
		port, _ := strconv.Atoi(from)
		if view.Known(span) && (isRange && from != to || !slices.Contains([]int{80, 443, 8080, 8443}, port)) {
			return true
		}
	}
	return false
}
