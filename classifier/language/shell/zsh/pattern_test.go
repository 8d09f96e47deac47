package zsh

import (
	"testing"
	"unicode/utf8"
)

func FuzzPattern(f *testing.F) {
	for _, source := range []string{"*.(md|txt)", "t<1-30>[[:alpha:]]?", "^a*~(#i)b##", `\[a]`, "[!]a]("} {
		f.Add(source, "t12a.md")
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		const short = 40
		if len(source) > short || len(text) > short || !utf8.ValidString(text) {
			return
		}
		if matcher, err := compile(source, true); err == nil {
			matcher.matches(text)
		}
		if matcher, err := compile(quote(text), true); err != nil || !matcher.matches(text) || matcher.matches(text+"x") {
			t.Errorf("%q, quoted, does not match just itself (%v)", text, err)
		}
	})
}
