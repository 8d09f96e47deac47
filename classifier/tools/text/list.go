// Package text declares programs that only read and print. Where something
// depends on what they print, it is worked out from text and files.
package text

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
)

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	&echo, &printf, &printenv, &cat, &grep, &cut, &headTail, &tr, &sortUniq, &sed, &awk, &jq, &base64Tool, &envsubst,
	&viewers, &measurers, &paths, &ls, &mktemp, &seq, &date, &inspectors, &setups,
}

// filters are the traits of a program that only prints some of what it reads.
const filters = effect.OnlyPrints | effect.ShowsInput
