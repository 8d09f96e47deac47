package terraform

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/bounded"
	"prodgate/envdetect/view"
)

// pureFunctions are those that settings are commonly built with. Any other gives an unknown value.
var pureFunctions = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"lookup": stdlib.LookupFunc, "merge": stdlib.MergeFunc, "coalesce": stdlib.CoalesceFunc, "element": stdlib.ElementFunc,
		"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "trimspace": stdlib.TrimSpaceFunc, "trimprefix": stdlib.TrimPrefixFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "split": stdlib.SplitFunc, "join": stdlib.JoinFunc, "contains": stdlib.ContainsFunc,
		"format": stdlib.FormatFunc, "tostring": stdlib.MakeToFunc(cty.String), "concat": stdlib.ConcatFunc, "length": stdlib.LengthFunc,
		"slice": stdlib.SliceFunc, "substr": stdlib.SubstrFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"keys": stdlib.KeysFunc, "values": stdlib.ValuesFunc, "reverse": stdlib.ReverseListFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"basename":   textFunction(func(args []string) cty.Value { return cty.StringVal(filepath.Base(args[0])) }),
		"dirname":    textFunction(func(args []string) cty.Value { return cty.StringVal(filepath.Dir(args[0])) }),
		"jsondecode": decoder(decodeJSON),
		"yamldecode": decoder(decodeYAML),
		"replace":    textFunction(replace),
	}
})

// textFunction returns a function of strings. Its first argument is "" if it is given none.
func textFunction(call func(args []string) cty.Value) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(values []cty.Value, _ cty.Type) (cty.Value, error) {
			args := make([]string, max(len(values), 1))
			for i, value := range values {
				args[i], _ = plainValue(value).(string)
			}
			return call(args), nil
		},
	})
}

// replace leaves a regular expression, which stands between slashes, unknown.
func replace(args []string) cty.Value {
	isPattern := len(args) == 3 && len(args[1]) > 1 && args[1][0] == '/' && strings.HasSuffix(args[1], "/")
	if len(args) != 3 || isPattern || len(args[0])*len(args[2]) > maxValueSize {
		return cty.DynamicVal
	}
	return cty.StringVal(strings.ReplaceAll(args[0], args[1], args[2]))
}

// These bound what is kept of texts that were decoded or parsed, as every unit of a tree repeats its parent's.
const keptBytes, bytesPerText = 512 << 10, 1 << 10

func decoder(decode func(string) cty.Value) function.Function {
	decoded := bounded.Cache[string, cty.Value]{Limit: keptBytes}
	return textFunction(func(args []string) cty.Value {
		return decoded.Get(args[0], func() (cty.Value, int) { return decode(args[0]), len(args[0]) + bytesPerText })
	})
}

func decodeJSON(text string) cty.Value {
	if len(text) > maxValueSize || checkComplexity(text) != nil {
		return cty.DynamicVal
	}
	value, err := stdlib.JSONDecode(cty.StringVal(text))
	if err != nil {
		return cty.DynamicVal
	}
	return value
}

func decodeYAML(text string) cty.Value {
	var decoded any
	if len(text) > maxValueSize || yaml.Unmarshal([]byte(text), &decoded) != nil {
		return cty.DynamicVal
	}
	return jsonValue(decoded)
}

// jsonValue is the reverse of plainValue.
func jsonValue(decoded any) cty.Value {
	encoded, _ := json.Marshal(decoded) // nothing, if a key is no string
	return decodeJSON(string(encoded))
}

// callOnFiles returns the value of one of Terraform's functions on paths, from v's folder.
func callOnFiles(v view.View, name, path string) cty.Value {
	switch name {
	case "file":
		return textValue(v.Text(path))
	case "abspath":
		return textValue(v.Abs(path))
	case "pathexpand":
		return textValue(v.ExpandHome(path))
	case "fileexists":
		if _, err := v.Stat(path); err == nil || view.Absent(err) {
			return cty.BoolVal(err == nil)
		}
	}
	return cty.DynamicVal
}
