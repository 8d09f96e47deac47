package script

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
)

// JSON returns a value as JSON, or a string as it is.
func JSON(v Value) string {
	if !Is[*Object](v) && !Is[*List](v) {
		return Text(v)
	}
	budget := 4 * MaxItems
	encoded, _ := json.Marshal(plainOf(v, &budget)) // maps, slices and scalars cannot fail
	return string(encoded)
}

// plainOf spends one of budget on each value, since a list may hold itself.
func plainOf(v Value, budget *int) any {
	*budget--
	if *budget < 0 {
		return unknown
	}
	switch v := v.(type) {
	case Null:
		return nil
	case int, bool:
		return v
	case *List:
		if v.Repeats >= effect.Unbounded { // or it would read as just a few
			return unknown
		}
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = plainOf(item, budget)
		}
		return items
	case *Object:
		fields := map[string]any{}
		for key, item := range v.Entries {
			fields[key] = plainOf(item, budget)
		}
		if v.Open {
			fields[unknown] = unknown
		}
		return fields
	}
	return Text(v)
}

// ParseJSON reads what is small enough to be settings rather than data.
func ParseJSON(text string) Value {
	if len(text) > MaxSplit || !gjson.Valid(text) {
		return unknown
	}
	return fromJSON(gjson.Parse(text), 0)
}

func fromJSON(parsed gjson.Result, depth int) Value {
	switch {
	case depth > maxValueDepth:
	case parsed.IsArray():
		l := &List{}
		for _, item := range parsed.Array() {
			l.Items = append(l.Items, fromJSON(item, depth+1))
		}
		return l
	case parsed.IsObject():
		o := &Object{}
		for key, item := range parsed.ForEach {
			o.Own(key.String()).Value = fromJSON(item, depth+1)
		}
		return o
	case parsed.IsBool():
		return parsed.Bool()
	case parsed.Type == gjson.Null:
		return Null{}
	case parsed.Type == gjson.String:
		return parsed.String()
	case float64(int32(parsed.Num)) == parsed.Num:
		return int(parsed.Num)
	}
	return unknown
}
