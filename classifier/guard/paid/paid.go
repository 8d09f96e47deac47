// Package paid knows which calls bill: the hosts and SDKs of AI, mail and
// text-message services, and the keys that pay for them.
package paid

import (
	"path"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/envmap"
)

// hosts are the API hosts of services that bill by the call, as patterns for path.Match.
const hosts = `api.openai.com *.api.openai.com *.openai.azure.com *.services.ai.azure.com *.cognitiveservices.azure.com
	api.anthropic.com generativelanguage.googleapis.com *aiplatform.googleapis.com texttospeech.googleapis.com
	speech.googleapis.com vision.googleapis.com translation.googleapis.com bedrock-runtime.*.amazonaws.com openrouter.ai
	ai-gateway.vercel.sh gateway.ai.cloudflare.com api.mistral.ai api.cohere.com api.cohere.ai api.groq.com api.together.xyz
	api.together.ai api.fireworks.ai api.deepseek.com api.x.ai api.perplexity.ai api.cerebras.ai api.sambanova.ai
	api.deepinfra.com api.moonshot.ai api.moonshot.cn api.minimax.io api.z.ai open.bigmodel.cn dashscope*.aliyuncs.com
	api.ai21.com api.voyageai.com api.jina.ai router.huggingface.co api-inference.huggingface.co api.replicate.com fal.run
	*.fal.run api.stability.ai api.bfl.ai api.bfl.ml api.ideogram.ai external.api.recraft.ai cloud.leonardo.ai
	api.dev.runwayml.com api.lumalabs.ai api*.klingai.com api.heygen.com api.d-id.com api.elevenlabs.io api.cartesia.ai
	api.deepgram.com api.assemblyai.com api.deepl.com api.runpod.ai api.tavily.com api.exa.ai`

// freeEndings are the last path segments of AI endpoints that take a POST and do not bill.
const freeEndings lexicon.Set = `count_tokens countTokens input_tokens tokenize detokenize moderations files uploads parts cancel`

// IsHost reports whether any request to a lower-case host may bill.
func IsHost(m *envmap.Map, host string) bool {
	return m.Bills(host) || isAIHost(host) || isMessageHost(host)
}

func isAIHost(host string) bool { return matchesAny(hosts, host) }

func isMessageHost(host string) bool { return matchesAny(messageHosts, host) }

func matchesAny(patterns, host string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matches, _ := path.Match(pattern, host); matches {
			return true
		}
	}
	return false
}

// Bills reports whether a request costs money. The AI services bill for what is
// sent to them, not for lists and results; a host in the map bills for a GET too.
func Bills(m *envmap.Map, method, host, urlPath string) bool {
	trimmed := strings.TrimSuffix(urlPath, "/")
	ending := trimmed[strings.LastIndexAny(trimmed, "/:")+1:]
	switch {
	case method == "HEAD" || method == "OPTIONS":
		return false
	case isAIHost(host):
		return method != "GET" && method != "DELETE" && !freeEndings.Has(ending)
	case isMessageHost(host):
		return method != "GET" && method != "DELETE" && sendsMessage(urlPath)
	}
	return m.Bills(host) && (method != "GET" || ending != "models" && ending != "health")
}

// Call returns the effect of calling a service's paid API; times is 0 for once.
func Call(service string, times int) effect.Effect {
	return effect.Effect{
		Kind: effect.Paid, Impact: effect.Write, Operation: "paid call", Resources: []string{service},
		Does: "calls " + service + ", which bills for each call", Times: times,
	}
}

// billedOperations begin the operations of declared tools that call a model or send a message.
var billedOperations = []struct{ prefix, service string }{
	{"aws bedrock-runtime invoke-", bedrock}, {"aws bedrock-runtime converse", bedrock},
	{"aws bedrock-runtime start-async-invoke", bedrock},
	{"aws bedrock-agent-runtime invoke-", bedrock}, {"aws bedrock-agent-runtime retrieve-and-generate", bedrock},
	{"aws ses send-", "Amazon SES"}, {"aws sesv2 send-", "Amazon SES"}, {"aws pinpoint-sms-voice-v2 send-", "AWS End User Messaging"},
}

const bedrock = "Amazon Bedrock"

// Operation returns the paid call that another tool's effect amounts to, if it does. An emulator bills nothing.
func Operation(e *effect.Effect) (call effect.Effect, bills bool) {
	for _, billed := range billedOperations {
		if strings.HasPrefix(e.Operation, billed.prefix) && (e.Locate == nil || e.Locate().Local == "") {
			return Call(billed.service, e.Times), true
		}
	}
	return call, false
}
