package paid

import (
	"slices"
	"strings"
	"unicode"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// keyOwners are the words by which a variable's name shows whose key it holds.
const keyOwners lexicon.Set = `OPENAI ANTHROPIC GEMINI OPENROUTER MISTRAL COHERE GROQ TOGETHER FIREWORKS DEEPSEEK XAI GROK
	PERPLEXITY PPLX CEREBRAS SAMBANOVA DEEPINFRA MOONSHOT MINIMAX DASHSCOPE AI21 VOYAGE JINA REPLICATE FAL STABILITY BFL IDEOGRAM
	RECRAFT LEONARDO RUNWAY RUNWAYML LUMA LUMAAI KLING HEYGEN ELEVENLABS ELEVEN CARTESIA DEEPGRAM ASSEMBLYAI DEEPL RUNPOD TAVILY
	EXA HUGGINGFACE SENDGRID MAILGUN POSTMARK RESEND BREVO MAILJET MANDRILL TWILIO VONAGE PLIVO TELNYX`

// otherKeyNames are the keys whose names do not follow OWNER_…_KEY.
const otherKeyNames lexicon.Set = `GOOGLE_API_KEY GOOGLE_AI_API_KEY GOOGLE_GENERATIVE_AI_API_KEY CLAUDE_API_KEY CO_API_KEY
	XI_API_KEY HF_TOKEN AI_GATEWAY_API_KEY AWS_BEARER_TOKEN_BEDROCK`

// keyPrefixes begin the keys that can be told by their value alone.
var keyPrefixes = []string{"sk-proj-", "sk-svcacct-", "sk-ant-api", "sk-or-v1-"}

// placeholders stand for a key in samples and tests.
var placeholders = []string{
	"your", "xxx", "changeme", "change-me", "change_me", "replace", "placeholder",
	"dummy", "fake", "test", "todo", "here", "redacted",
}

// IsKeyName reports whether a variable of this name holds the key of a paid API.
func IsKeyName(name string) bool {
	isSecret := strings.HasSuffix(name, "KEY") || strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "_SECRET")
	return otherKeyNames.Has(name) || isSecret && keyOwners.HasAny(strings.Split(name, "_")...)
}

// HoldsKey reports whether text shows the value of such a key: as NAME=value, the
// form of a .env file and of env's output, or by the key's own prefix. Code that
// only names the key, and a sample's placeholder, do not.
func HoldsKey(text string) bool {
	if !mentionsKey(text) {
		return false
	}
	for line := range strings.Lines(text) {
		if mentionsKey(line) && (assignsKey(line) || hasKeyLiteral(line)) {
			return true
		}
	}
	return false
}

func mentionsKey(text string) bool {
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "sk-"}, func(sign string) bool { return strings.Contains(text, sign) })
}

// assignment matches NAME=value, and the looser forms of YAML, JSON and code.
var assignment = lazy.Regexp(`(\w+(?:KEY|_TOKEN|_SECRET|_BEDROCK))(["']?\s*[=:][ \t]*)["']?([^\s"',]*)`)

func assignsKey(line string) bool {
	for _, match := range assignment().FindAllStringSubmatch(line, -1) {
		name, separator, value := match[1], match[2], match[3]
		isPlain := separator == "=" && value != "" && (value == view.Unknown || keyRun(value) == value)
		if IsKeyName(name) && (isPlain || looksIssued(value)) && !isPlaceholder(value) {
			return true
		}
	}
	return false
}

// looksIssued tells a key from the code that fetches one.
func looksIssued(value string) bool {
	const shortest = 16
	isCode := strings.ContainsAny(value, "$([{<") || strings.Contains(value, "..")
	return len(value) >= shortest && strings.ContainsAny(value, "0123456789") && !isCode
}

func hasKeyLiteral(line string) bool {
	const shortestKey = 40
	return slices.ContainsFunc(keyPrefixes, func(prefix string) bool {
		at := strings.Index(line, prefix)
		return at >= 0 && len(keyRun(line[at:])) >= shortestKey && !isPlaceholder(keyRun(line[at:]))
	})
}

// keyRun returns the start of text that is made of a key's characters.
func keyRun(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_:", r)
	})
	return text[:len(text)-len(rest)]
}

// isPlaceholder goes by how words begin, since a real key may hold any letters by chance.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	for _, mark := range placeholders {
		if strings.HasPrefix(lower, mark) || strings.Contains(lower, "-"+mark) || strings.Contains(lower, "_"+mark) {
			return true
		}
	}
	return strings.HasSuffix(value, "-")
}

// CheckPrinting reports the keys that a program shows by printing its arguments
// or its input. In a pipeline it is the last program that shows them, and
// inv.Expanded covers what reaches it on standard input.
func CheckPrinting(walk effect.Walk, inv effect.Invocation) {
	if inv.Output != effect.Shown {
		return
	}
	for _, name := range inv.Expanded {
		if IsKeyName(name) {
			walk.Report(inv, Printing(name))
		}
	}
}

// Printing returns the effect of showing a key; what names it, or the file that holds it.
func Printing(what string) effect.Effect {
	return effect.Effect{
		Kind: effect.Paid, Impact: effect.Read, Operation: "print key", Resources: []string{what},
		Does: "prints a paid API's key (" + what + ") into the conversation",
	}
}
