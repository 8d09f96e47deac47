package envmap

import (
	"errors"
	"fmt"
	"net/netip"
	"path"
	"strings"

	"github.com/agnivade/levenshtein"

	"prodgate/envdetect/target"
)

// Normalize returns a value as the map compares it, or says why it cannot be of that kind.
func Normalize(kind target.Kind, value string) (string, error) {
	value = foldCase(kind, strings.TrimSpace(value))
	switch kind {
	case target.AWSAccount:
		const accountDigits = 12
		value = strings.ReplaceAll(value, "-", "") // the console shows 1234-5678-9012
		if !isPattern(value) && (len(value) != accountDigits || strings.Trim(value, "0123456789") != "") {
			return "", fmt.Errorf("%q is not an AWS account: write its 12 digits, or list a profile under aws_profiles", value)
		}
	case target.Network:
		if address, err := netip.ParseAddr(value); err == nil {
			return netip.PrefixFrom(address, address.BitLen()).String(), nil
		}
		if _, err := netip.ParsePrefix(value); err != nil {
			return "", fmt.Errorf("%q is not a network: write one like 10.0.0.0/16", value)
		}
	case target.Host:
		if _, err := netip.ParsePrefix(value); err == nil {
			return "", fmt.Errorf("%q is a network: list it under networks", value)
		}
		if value = hostOf(value); strings.ContainsAny(value, ", \t") {
			return "", fmt.Errorf("%q is not one host: write several as [a, b]", value)
		}
	case target.Resource:
		value = withoutScheme(value)
	}
	switch {
	case value == "":
		return "", errors.New("the value is empty")
	case strings.Contains(value, ",") && kind != target.Workflow && kind != target.AzureSubscription:
		return "", fmt.Errorf("%q is not one name: write several as [a, b]", value)
	case strings.IndexAny(value, "“”‘’") == 0:
		return "", fmt.Errorf("%s has curly quotes, which YAML takes for part of the name: write straight ones", value)
	}
	if _, err := path.Match(value, ""); err != nil {
		return "", fmt.Errorf("%q is not a valid pattern: close its [, or escape it as \\[", value)
	}
	return value, nil
}

// hostOf lets a URL stand for its host. url.Parse would refuse wildcards.
func hostOf(value string) string {
	value = withoutScheme(value)
	value, _, _ = strings.Cut(value[strings.LastIndexByte(value, '@')+1:], "/")
	value, _ = target.SplitAddress(value, "")
	if address, err := netip.ParseAddr(value); err == nil {
		return address.String()
	}
	return strings.TrimSuffix(value, ".")
}

// Nearest returns the valid word that is fewest edits from word.
func Nearest[Word ~string](word string, valid []Word) Word {
	const compared = 64
	word = strings.ToLower(word[:min(len(word), compared)])
	best, least := valid[0], 2*compared
	for _, candidate := range valid {
		distance := levenshtein.ComputeDistance(word, string(candidate))
		if len(word) > 2 && strings.Contains(string(candidate), word) {
			distance = min(distance, 2) // "accounts" for aws_accounts
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}
