package lexicon

import "strings"

// Singular returns the singular of an English plural, as APIs write them.
func Singular(noun string) string {
	switch {
	case strings.HasSuffix(noun, "ies"):
		return strings.TrimSuffix(noun, "ies") + "y"
	case strings.HasSuffix(noun, "xes"), strings.HasSuffix(noun, "sses"):
		return strings.TrimSuffix(noun, "es")
	case strings.HasSuffix(noun, "ss"), Set("aks dns nfs postgres redis servicebus").Has(noun[strings.LastIndexByte(noun, ' ')+1:]):
		return noun
	}
	return strings.TrimSuffix(noun, "s")
}
