package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// An object is a JSON object whose members are split once and decoded on demand.
// The first fault in it, or in an object inside it, is kept in err.
type object struct {
	path, raw string
	members   []member
	err       *error
}

type member struct {
	key   string
	value gjson.Result
}

func parse(input []byte) object {
	root := object{err: new(error)}
	input = bytes.TrimLeft(input, "\uFEFF") // Cursor on Windows is reported to send two
	switch {
	case len(bytes.TrimSpace(input)) == 0:
		root.fail(errors.New("it is empty"))
	case !json.Valid(input): // unlike gjson's check, this one bounds nesting
		root.fail(errors.New("it is not valid JSON"))
	default:
		return root.nested("", gjson.ParseBytes(input))
	}
	return root
}

func (o object) fail(err error) {
	if *o.err == nil {
		*o.err = err
	}
}

func (o object) nested(path string, value gjson.Result) object {
	inner := object{path: path, raw: value.Raw, err: o.err}
	if !value.IsObject() {
		o.fail(fmt.Errorf("%s is not a JSON object", cmp.Or(path, "it")))
		return inner
	}
	inner.members = make([]member, 0, 12)
	value.ForEach(func(key, value gjson.Result) bool {
		inner.members = append(inner.members, member{key.Str, value})
		return true
	})
	return inner
}

// get returns a member. Of two with one key the last counts, as in JavaScript.
func (o object) get(key string) gjson.Result {
	for i := len(o.members) - 1; i >= 0; i-- {
		if o.members[i].key == key {
			return o.members[i].value
		}
	}
	return gjson.Result{}
}

func (o object) name(key string) string {
	if o.path == "" {
		return key
	}
	return o.path + "." + key
}

// has reports whether a member is there, and not null.
func (o object) has(key string) bool { return o.get(key).Type != gjson.Null }

// object returns a member that must be an object.
func (o object) object(key string) object { return o.nested(o.name(key), o.get(key)) }

// encodedObject returns a member that must be an object, or a string that holds one.
func (o object) encodedObject(key string) object {
	value := o.get(key)
	if value.Type == gjson.String && json.Valid([]byte(value.Str)) {
		value = gjson.Parse(value.Str)
	}
	return o.nested(o.name(key), value)
}

// optional returns a member that must be a string, if it is there.
func (o object) optional(key string) string {
	value := o.get(key)
	if value.Type != gjson.String && value.Type != gjson.Null {
		o.fail(fmt.Errorf("%s is not a string", o.name(key)))
	}
	return value.Str
}

// text returns the first that is there of some members, which must be a string.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if o.has(key) {
			return o.optional(key)
		}
	}
	o.fail(fmt.Errorf("%s is missing", o.name(keys[0])))
	return ""
}

// A document is an answer.
type document map[string]any

// with adds a member, unless its text is empty.
func (d document) with(key, text string) document {
	if text == "" {
		return d
	}
	if d == nil {
		d = document{}
	}
	d[key] = text
	return d
}

func (d document) bytes() []byte {
	if d == nil {
		return nil
	}
	encoded, _ := json.Marshal(d) // strings and documents always encode
	return append(encoded, '\n')
}
