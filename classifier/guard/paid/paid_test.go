package paid

import (
	"strings"
	"testing"

	"prodgate/envdetect/envmap"
)

func expectAll(t *testing.T, holds func(string) bool, want bool, inputs ...string) {
	t.Helper()
	for _, input := range inputs {
		if holds(input) != want {
			t.Errorf("%q: got %v", input, !want)
		}
	}
}

func TestIsKeyName(t *testing.T) {
	expectAll(t, IsKeyName, true, "OPENAI_API_KEY", "VITE_GEMINI_KEY", "FAL_KEY", "REPLICATE_API_TOKEN", "ANTHROPIC_AUTH_TOKEN", "HF_TOKEN")
	expectAll(t, IsKeyName, false, "OPENAI_BASE_URL", "ANTHROPIC_MAX_TOKENS", "DEFAULT_KEY", "GITHUB_TOKEN", "EXAMPLE_KEY", "")
}

func TestHoldsKey(t *testing.T) {
	expectAll(t, HoldsKey, true,
		"PORT=1\nGROQ_API_KEY=a81Kq\n", `export MISTRAL_API_KEY="a81Kq" # mine`, ".env:4:FAL_KEY=a8:1Kq", `declare -x XAI_API_KEY="a81Kq"`,
		"GROQ_API_KEY = a81Kq7Lm20Zx9Qw3e\r\n", "MINIMAX_API_KEY=a81Kq7Lm.20Zx9/Qw3e==", `{"env": {"XAI_API_KEY": "a81Kq7Lm20Zx9Qw3e"}}`,
		`{"key": "sk-proj-`+strings.Repeat("a8K", 14)+`"}`)
	expectAll(t, HoldsKey, false,
		"GROQ_API_KEY=\n", "GROQ_API_KEY=your-key", "OPENAI_API_KEY=sk-...", "OPENAI_API_KEY=<key>", "OPENAI_API_KEY=${OPENAI_API_KEY}",
		`OPENAI_API_KEY = os.environ["OPENAI_API_KEY"]`, `OPENAI_API_KEY=getenv("K")`, "OPENAI_API_KEY=sk-xxxxxxxx", "keys begin with sk-proj-",
		"OPENAI_API_KEY: ${{ secrets.KEY_2031_ROTATED }}", "OPENAI_API_KEY: str", "OPENAI_API_KEY=process.env.OPENAI_API_KEY")
}

func TestBills(t *testing.T) {
	bills := func(request string) bool {
		fields := strings.Fields(request)
		return Bills(&envmap.Map{}, fields[0], fields[1], fields[2])
	}
	expectAll(t, bills, true, "POST api.anthropic.com /v1/messages", "POST us-east5-aiplatform.googleapis.com /v1/m:predict", "POST queue.fal.run /a/b")
	expectAll(t, bills, false, "GET api.anthropic.com /v1/models", "POST api.anthropic.com /v1/messages/count_tokens",
		"POST generativelanguage.googleapis.com /v1/models/m:countTokens", "POST api.openai.com.example /v1/responses")
}

func TestMethodBills(t *testing.T) {
	bills := func(name string) bool {
		sdk, member := FindSDK(name)
		return sdk != nil && sdk.Bills(member)
	}
	expectAll(t, bills, true, "openai.OpenAI().chat.completions.create", "google.genai.Client().models.generate_content", "replicate.run",
		"litellm.acompletion", "@anthropic-ai/sdk().messages.stream", "google.genai.Client().chats.create().send_message")
	expectAll(t, bills, false, "openai.OpenAI", "openai.OpenAI().models.list", "openai.OpenAI().files.create", "langchain_openai.ChatOpenAI",
		"anthropic.Anthropic().messages.count_tokens", "google.genai.Client().chats.create", "aiohttp.run", "openai.OpenAI().batches.retrieve")
}
