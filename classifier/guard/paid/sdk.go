package paid

import (
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/lexicon"
)

// An SDK is a client library of a paid service.
type SDK struct {
	// Service is the host that it calls, so that one service has one name however it is reached.
	Service string
	// BaseURL is the variable that points it at another server, if there is one.
	BaseURL string

	modules string // Python modules and npm packages, separated by spaces
}

var sdks = []SDK{
	{"api.openai.com", "OPENAI_BASE_URL", "openai langchain_openai @langchain/openai @openai/agents llama_index.llms.openai"},
	{"api.anthropic.com", "ANTHROPIC_BASE_URL", "anthropic @anthropic-ai/sdk langchain_anthropic @langchain/anthropic"},
	{"generativelanguage.googleapis.com", "", "google.genai google.generativeai @google/genai @google/generative-ai " +
		"langchain_google_genai @langchain/google-genai"},
	{"aiplatform.googleapis.com", "", "vertexai @google-cloud/vertexai @anthropic-ai/vertex-sdk"},
	{"api.mistral.ai", "", "mistralai @mistralai/mistralai"},
	{"api.cohere.com", "CO_API_URL", "cohere cohere-ai"},
	{"api.groq.com", "GROQ_BASE_URL", "groq groq-sdk langchain_groq"},
	{"api.together.xyz", "TOGETHER_BASE_URL", "together together-ai"},
	{"api.fireworks.ai", "", "fireworks"},
	{"api.x.ai", "", "xai_sdk"},
	{"api.voyageai.com", "", "voyageai"},
	{"api.replicate.com", "REPLICATE_BASE_URL", "replicate"},
	{"fal.run", "", "fal_client @fal-ai/client @fal-ai/serverless-client"},
	{"api.stability.ai", "", "stability_sdk"},
	{"api.dev.runwayml.com", "", "runwayml @runwayml/sdk"},
	{"api.elevenlabs.io", "", "elevenlabs @elevenlabs/elevenlabs-js"},
	{"api.deepgram.com", "", "deepgram @deepgram/sdk"},
	{"api.assemblyai.com", "", "assemblyai"},
	{"router.huggingface.co", "", "huggingface_hub.InferenceClient huggingface_hub.AsyncInferenceClient @huggingface/inference"},
	{"api.sendgrid.com", "", "sendgrid @sendgrid/mail"},
	{"api.mailgun.net", "", "mailgun mailgun.js mailgun-js"},
	{"api.postmarkapp.com", "", "postmark postmarker"},
	{"api.resend.com", "RESEND_BASE_URL", "resend"},
	{"api.brevo.com", "", "sib_api_v3_sdk brevo_python @getbrevo/brevo"},
	{"api.mailjet.com", "", "mailjet_rest node-mailjet"},
	{"mandrillapp.com", "", "mailchimp_transactional @mailchimp/mailchimp_transactional"},
	{"api.twilio.com", "", "twilio"},
	{"api.nexmo.com", "", "vonage @vonage/server-sdk"},
	{"api.plivo.com", "", "plivo"},
	{"api.telnyx.com", "", "telnyx"},
	{"a model provider", "", "litellm ai pydantic_ai langchain.chat_models"},
}

// billingVerbs begin the names of the methods that bill, in lower case and without "_".
var billingVerbs = []string{
	"create", "generate", "edit", "stream", "parse", "complet", "chat", "embed", "rerank", "sendmessage", "invoke", "batch", "run",
	"predict", "subscribe", "submit", "convert", "transcri", "translat", "sample", "process", "imagegeneration", "speech",
	"textto", "textgeneration", "textcompletion", "remix", "compact",
}

// freeParts are the parts of an SDK, and the constructors named like verbs, that bill nothing.
const freeParts lexicon.Set = `files uploads moderations types chats createclient createpartfromuri createusercontent
	generationconfig completioncost streamchunkbuilder generateid converttomodelmessages createuimessagestream`

var sdkByModule = sync.OnceValue(func() map[string]*SDK {
	index := map[string]*SDK{}
	for i := range sdks {
		for module := range strings.FieldsSeq(sdks[i].modules) {
			index[module] = &sdks[i]
		}
	}
	return index
})

// FindSDK returns the SDK that a dotted name such as "openai.OpenAI" belongs to,
// and the rest of the name.
func FindSDK(name string) (sdk *SDK, rest string) {
	module, _, _ := strings.Cut(name, "(")
	for end := 1; end <= len(module); end++ {
		if end == len(module) || name[end] == '.' || name[end] == '/' {
			if sdk := sdkByModule()[name[:end]]; sdk != nil {
				return sdk, name[end:]
			}
		}
	}
	return nil, ""
}

// Bills reports whether calling a member of the SDK bills. member is dotted,
// with "()" after what was called on the way: ".OpenAI().images.generate".
func (sdk *SDK) Bills(member string) bool {
	dot := strings.LastIndexByte(member, '.')
	owner, method := member[:max(dot, 0)], member[dot+1:]
	if method == "" || method[0] >= 'A' && method[0] <= 'Z' { // a class
		return false
	}
	owner, method = plain(owner[strings.LastIndexByte(owner, '.')+1:]), plain(method)
	if isMessageHost(sdk.Service) {
		return methodSends(owner, method)
	}
	if freeParts.HasAny(owner, method) {
		return false
	}
	return slices.ContainsFunc(billingVerbs, func(verb string) bool {
		return strings.HasPrefix(method, verb) || strings.HasPrefix(method, "a"+verb)
	})
}

// plain spells snake case and camel case alike.
func plain(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
