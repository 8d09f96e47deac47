package web

import (
	"slices"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

var modelClients = &tool.Tool{
	Names:    "openai replicate",
	About:    "A command that runs a model bills; lists and help do not.",
	Flags:    tool.Flags{Values: "-b --api-base -k --api-key -o --organization"},
	Judge:    judgeModelClient,
	Harmless: true,
	Examples: tool.Examples{
		Allow: []string{
			"openai api models.list", "replicate model show owner/name", "openai api files.create -f a.jsonl -p batch",
			"replicate prediction list", "replicate model create owner/name", "openai api images.generate -h",
		},
		Ask: []string{
			"openai api images.generate -p lighthouse", "openai responses create --model m", "replicate run owner/name prompt=lighthouse",
			"replicate train owner/name --destination me/mine", "openai -o team api audio.transcriptions.create -f a.mp3",
			"aws bedrock-runtime converse --model-id m",
		},
	},
}

const (
	// modelVerbs end the commands that run or train a model.
	modelVerbs lexicon.Set = "create create_variation create-variation generate edit run stream train"
	// freeSubjects are what can be created at no charge.
	freeSubjects lexicon.Set = "files uploads moderations model"
)

func judgeModelClient(c *tool.Call) {
	words := strings.FieldsFunc(strings.Join(c.Operands, " "), func(r rune) bool { return r == ' ' || r == '.' || r == ':' })
	at := slices.IndexFunc(words, modelVerbs.Has)
	if at < 0 || c.On("-h") || words[0] == "help" || at > 0 && words[at] == "create" && freeSubjects.Has(words[at-1]) {
		return
	}
	if sdk, _ := paid.FindSDK(c.Name); sdk != nil {
		c.Emit(paid.Call(sdk.Service, 0))
	}
}
