package script

import (
	"encoding/json"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// jsonOf returns a value as JSON, or a string as it is.
func jsonOf(v value) string {
	if !isA[*object](v) && !isA[*list](v) {
		return textOf(v)
	}
	budget := 4 * maxItems
	encoded, _ := json.Marshal(plainOf(v, &budget)) // maps, slices and scalars cannot fail
	return string(encoded)
}

// plainOf spends one of budget on each value, since a list may hold itself.
func plainOf(v value, budget *int) any {
	*budget--
	if *budget < 0 {
		return unknown
	}
	switch v := v.(type) {
	case null:
		return nil
	case int, bool:
		return v
	case *list:
		if v.repeats >= effect.Unbounded { // or it would read as just a few
			return unknown
		}
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = plainOf(item, budget)
		}
		return items
	case *object:
		fields := map[string]any{}
		for key, item := range v.entries {
			fields[key] = plainOf(item, budget)
		}
		if v.open {
			fields[unknown] = unknown
		}
		return fields
	}
	return textOf(v)
}

// parseJSON reads what is small enough to be settings rather than data.
func parseJSON(text string) value {
	if len(text) > longestSplit || !gjson.Valid(text) {
		return unknown
	}
	return fromJSON(gjson.Parse(text), 0)
}

func parseYAML(text string) value {
	var parsed any
	if len(text) > longestSplit || !view.Known(text) || yaml.Unmarshal([]byte(text), &parsed) != nil {
		return unknown
	}
	encoded, _ := json.Marshal(parsed) // what JSON cannot hold comes out unknown
	return parseJSON(string(encoded))
}

func fromJSON(parsed gjson.Result, depth int) value {
	switch {
	case depth > maxValueDepth:
	case parsed.IsArray():
		l := &list{}
		for _, item := range parsed.Array() {
			l.items = append(l.items, fromJSON(item, depth+1))
		}
		return l
	case parsed.IsObject():
		o := &object{}
		for key, item := range parsed.ForEach {
			o.own(key.String()).value = fromJSON(item, depth+1)
		}
		return o
	case parsed.IsBool():
		return parsed.Bool()
	case parsed.Type == gjson.Null:
		return null{}
	case parsed.Type == gjson.String:
		return parsed.String()
	case float64(int32(parsed.Num)) == parsed.Num:
		return int(parsed.Num)
	}
	return unknown
}
