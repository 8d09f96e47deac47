package interpreter

import (
	"cmp"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
)

// assignments are the values that skimmed code spells out for each variable, anywhere in its text.
type assignments map[string][][]skimToken

func assignmentsIn(tokens []skimToken) assignments {
	const mostValues = 8
	found := assignments{}
	for i := 0; i+2 < len(tokens); i++ {
		name, first := tokens[i], tokens[i+2]
		if name.kind != skimWord || tokens[i+1] != (skimToken{skimMark, "="}) || len(found[name.text]) == mostValues {
			continue
		}
		if first.kind == skimString || first.text == "[" || first.text == "(" || first.text == "array" {
			value := untilEnd(tokens[i+2:])
			if first == (skimToken{skimWord, "array"}) {
				value = value[1:]
			}
			found[name.text] = append(found[name.text], value)
		}
	}
	return found
}

// eachWay judges the arguments that begin tokens. Those with variables are guesses, one for each value.
func (a assignments) eachWay(c *tool.Call, tokens []skimToken, judge func(args []string)) {
	tokens = untilEnd(tokens)
	ways := 0
	for _, token := range tokens {
		if token.kind == skimWord {
			ways = max(ways, len(a[token.text]))
		}
	}
	if ways == 0 {
		judge(skimArguments(c, tokens))
		return
	}
	origin, guess := c.Origin, *cmp.Or(c.Origin, &effect.Origin{})
	guess.Guessed, c.Origin = true, &guess
	for way := range ways {
		var filled []skimToken
		for _, token := range tokens {
			if values := a[token.text]; token.kind == skimWord && len(values) > 0 {
				filled = append(filled, values[min(way, len(values)-1)]...)
			} else {
				filled = append(filled, token)
			}
		}
		judge(skimArguments(c, filled))
	}
	c.Origin = origin
}
