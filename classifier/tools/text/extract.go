package text

import (
	"encoding/base64"
	"os"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var jq = tool.Tool{
	Names: "jq yq gojq", About: "prints parts of JSON or YAML", Harmless: true,
	Judge: func(c *tool.Call) {
		operands := c.Operands
		if c.Operand(0) == "e" || c.Operand(0) == "eval" {
			operands = operands[1:]
		}
		switch {
		case len(operands) == 0:
		case c.Name == "yq" && c.Has("-i", "--inplace", "--in-place"):
			c.WriteFile(operands[len(operands)-1], view.Unknown)
		case c.NeedsStdout() && onlyHas(c, "-r --raw-output -e") && (c.Name == "yq" || c.Has("-r", "--raw-output")):
			filter(c, operands[1:], func(input string) (string, bool) { return pick(operands[0], input) })
		}
	},
	Traits: filters,
	Examples: tool.Examples{Destructive: []string{
		`echo '{"kube": {"context": "prod"}}' > c.json; kubectl --context "$(jq -r .kube.context c.json)" delete ns store`,
		`echo 'context: prod' > c.yaml; kubectl --context "$(yq .context c.yaml)" delete ns store`,
	}},
}

// pick follows a path of plain keys to a string.
func pick(path, input string) (string, bool) {
	if strings.ContainsAny(path, " |[]()\"*?#@") || !strings.HasPrefix(path, ".") || !view.Known(input) {
		return "", false
	}
	if gjson.Valid(input) {
		found := gjson.Get(input, path[1:])
		return found.Str + "\n", found.Type == gjson.String
	}
	var value any
	err := yaml.Unmarshal([]byte(input), &value)
	for key := range strings.SplitSeq(path[1:], ".") {
		entries, _ := value.(map[string]any)
		value = entries[key]
	}
	found, ok := value.(string)
	return found + "\n", ok && err == nil
}

var base64Tool = tool.Tool{
	Names: "base64", About: "encodes and decodes", Harmless: true, Flags: tool.Flags{Values: "-w --wrap"},
	Judge: func(c *tool.Call) {
		filter(c, c.Operands, func(input string) (string, bool) {
			decoded, err := base64.StdEncoding.DecodeString(input)
			return string(decoded), err == nil && c.Has("-d", "-D", "--decode")
		})
	},
	Traits:   filters,
	Examples: tool.Examples{Destructive: []string{`kubectl --context "$(echo cHJvZA== | base64 -d)" delete ns store`}},
}

var envsubst = tool.Tool{
	Names: "envsubst", About: "fills variables into text", Harmless: true,
	Judge: func(c *tool.Call) {
		filter(c, nil, func(input string) (string, bool) {
			return os.Expand(input, func(name string) string {
				if len(c.Operands) > 0 && !strings.Contains(c.Operands[0], name) {
					return "${" + name + "}"
				}
				if value, set := c.View.LookupEnv(name); set || c.View.UnreadVariables() == "" && c.View.Remote() == nil {
					return value
				}
				return view.Unknown
			}), true
		})
	},
	Traits:   filters,
	Examples: tool.Examples{Destructive: []string{`echo 'kubectl --context $C delete ns store' | C=prod envsubst | sh`}},
}
