// Package jsonc edits JSON settings in place. Comments, order and layout stay
// as they are, and removing what was added gives back the same bytes.
package jsonc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

const (
	bom = "\uFEFF"
	// maxBrackets bounds nesting, which the parser does not.
	maxBrackets = 100_000
)

// A Document is a file that holds one object.
type Document struct {
	root          hujson.Value
	mark, newline string
	indent        string
	implied       bool
}

// Parse reads JSON that may have comments and trailing commas. Text with nothing
// but space and comments is an empty object.
func Parse(text []byte) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	if rest, ok := bytes.CutPrefix(text, []byte(bom)); ok {
		d.mark, text = bom, rest
	}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("it has more than %d objects and lists", maxBrackets)
	}
	if d.implied = hujson.Extra(text).IsValid(); d.implied {
		text = append(slices.Clone(text), "{}"+d.newline...)
	}
	var err error
	if d.root, err = hujson.Parse(slices.Clone(text)); err != nil && !utf8.Valid(text) {
		return nil, errors.New("it is not saved as UTF-8")
	} else if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if len(object.Members) > 0 {
		_, margin := splitLastLine(object.Members[0].Name.BeforeExtra)
		d.indent = cmp.Or(strings.TrimLeft(margin, "\r\n"), d.indent)
	}
	return d, nil
}

// Bytes returns the text of the file.
func (d *Document) Bytes() []byte { return append([]byte(d.mark), d.root.Pack()...) }

// Implied reports that the file had no object, but at most space and comments.
func (d *Document) Implied() bool { return d.implied }

// Preamble returns the text of the file up to its object.
func (d *Document) Preamble() []byte { return append([]byte(d.mark), d.root.BeforeExtra...) }

// Plain reports whether a strict JSON parser can read the file.
func (d *Document) Plain() bool { return d.root.IsStandard() }

// Liberties are the ways in which a file departs from strict JSON.
type Liberties struct {
	// Lax is set for comments or trailing commas.
	Lax, TrailingCommas, ByteOrderMark bool
}

// Liberties returns those that the file takes.
func (d *Document) Liberties() Liberties {
	taken := Liberties{Lax: !d.Plain(), ByteOrderMark: d.mark != ""}
	for value := range d.root.All() {
		n := Node{value: value}
		taken.TrailingCommas = taken.TrailingCommas || n.Len() > 0 && n.entry(n.Len()-1).value.AfterExtra != nil
	}
	return taken
}

// Root returns the document's object.
func (d *Document) Root() Node { return Node{document: d, value: &d.root} }

// A Node is a value in a document. It holds until the node above it changes.
type Node struct {
	document *Document
	value    *hujson.Value
	// margin is the indentation of the line that the value starts on.
	margin string
	// inline is set inside a container that is written on one line.
	inline bool
}

// IsObject reports whether the node is an object.
func (n Node) IsObject() bool { return n.value.Value.Kind() == '{' }

// IsList reports whether the node is an array.
func (n Node) IsList() bool { return n.value.Value.Kind() == '[' }

// JSON returns the node as standard JSON.
func (n Node) JSON() string {
	clone := n.value.Clone()
	clone.Minimize()
	return clone.String()
}

// Equal reports whether the node means the same as value does in JSON.
func (n Node) Equal(value any) bool {
	var mine, theirs any
	return json.Unmarshal([]byte(n.JSON()), &mine) == nil &&
		json.Unmarshal(Encode(value, "", ""), &theirs) == nil && reflect.DeepEqual(mine, theirs)
}

// An entry is a member or an element: head is its name, or else its value.
type entry struct{ head, value *hujson.Value }

func (n Node) entry(i int) entry {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		return entry{&object.Members[i].Name, &object.Members[i].Value}
	}
	element := &n.value.Value.(*hujson.Array).Elements[i]
	return entry{element, element}
}

// contents returns how many entries a container has, and the space before its closing bracket.
func (n Node) contents() (count int, tail *hujson.Extra) {
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		return len(container.Members), &container.AfterExtra
	case *hujson.Array:
		return len(container.Elements), &container.AfterExtra
	}
	return 0, new(hujson.Extra)
}

// Len returns the number of members or elements.
func (n Node) Len() int {
	count, _ := n.contents()
	return count
}

// At returns an element, or a member's value.
func (n Node) At(i int) Node {
	e := n.entry(i)
	_, last := splitLastLine(e.head.BeforeExtra)
	if last == "" {
		return Node{n.document, e.value, n.margin, true}
	}
	return Node{n.document, e.value, strings.TrimLeft(last, "\r\n"), false}
}

// Key returns a member's name.
func (n Node) Key(i int) string {
	return n.value.Value.(*hujson.Object).Members[i].Name.Value.(hujson.Literal).String()
}

// Index finds a member, or returns -1. Of two with one name, the agents read the last.
func (n Node) Index(key string) int {
	for i := n.Len() - 1; i >= 0 && n.IsObject(); i-- {
		if n.Key(i) == key {
			return i
		}
	}
	return -1
}

// Find returns the index of the element that equals value, or -1.
func (n Node) Find(value any) int {
	for i := range n.Len() {
		if n.At(i).Equal(value) {
			return i
		}
	}
	return -1
}

// Get returns a member's value.
func (n Node) Get(key string) (Node, bool) {
	if i := n.Index(key); i >= 0 {
		return n.At(i), true
	}
	return Node{}, false
}

// Blank returns the space inside a container, if that is all that it holds.
func (n Node) Blank() (space string, ok bool) {
	count, tail := n.contents()
	return string(*tail), count == 0 && (n.IsObject() || n.IsList()) && tail.IsStandard()
}

// SetBlank replaces the space inside a container that is Blank.
func (n Node) SetBlank(space string) {
	if extra := hujson.Extra(space); extra.IsStandard() {
		_, tail := n.contents()
		*tail = extra
	}
}

// Set replaces the node's value.
func (n Node) Set(value any) { n.value.Value = n.document.render(value, n.margin, n.inline) }

// Add appends a value to a list, or to an object under key, and returns it.
func (n Node) Add(key string, value any) Node {
	count, tail := n.contents()
	comments, closing := splitLastLine(*tail)
	margin, inline := n.margin+n.document.indent, closing == "" && (n.inline || count > 0)
	added := hujson.Value{}
	if count > 0 {
		if last := n.At(count - 1); !last.inline {
			margin = last.margin
		}
		if n.entry(count-1).value.AfterExtra != nil { // the file has trailing commas
			added.AfterExtra = hujson.Extra{}
		}
	}
	var before hujson.Extra
	if !inline { // a comment after the last entry stays on that entry's line
		before = hujson.Extra(comments + n.document.newline + margin)
		*tail = hujson.Extra(cmp.Or(closing, n.document.newline+n.margin))
	}
	added.Value = n.document.render(value, margin, inline)
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		name := hujson.Value{BeforeExtra: before, Value: hujson.String(key)}
		container.Members = append(container.Members, hujson.ObjectMember{Name: name, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		container.Elements = append(container.Elements, added)
	}
	return n.At(count)
}

// Remove deletes an element or a member, and keeps the comments around it.
func (n Node) Remove(i int) {
	count, tail := n.contents()
	gone := n.entry(i)
	comments, _ := splitLastLine(gone.head.BeforeExtra)
	if !gone.value.AfterExtra.IsStandard() {
		comments += string(gone.value.AfterExtra)
	}
	next := tail
	if i+1 < count {
		next = &n.entry(i + 1).head.BeforeExtra
	} else if i > 0 && gone.value.AfterExtra == nil { // there was no trailing comma, so leave none
		previous := n.entry(i - 1).value
		comments, previous.AfterExtra = string(previous.AfterExtra)+comments, nil
	} else if i > 0 {
		previous := n.entry(i - 1).value
		previous.AfterExtra = append(hujson.Extra{}, previous.AfterExtra...) // not nil, so its comma stays
	}
	if joined := hujson.Extra(comments + string(*next)); joined.IsValid() && (!strings.Contains(comments, "//") || startsLine(*next)) {
		*next = joined
	} else { // a line comment must end before anything follows it
		*next = hujson.Extra(comments + n.document.newline + string(*next))
	}
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}

func startsLine(extra hujson.Extra) bool {
	return len(extra) > 0 && (extra[0] == '\n' || extra[0] == '\r')
}

// splitLastLine cuts space and comments before a last line that is only indentation.
func splitLastLine(extra hujson.Extra) (comments, last string) {
	comments = strings.TrimRight(string(extra), " \t")
	if !strings.HasSuffix(comments, "\n") {
		return string(extra), ""
	}
	comments = strings.TrimSuffix(strings.TrimSuffix(comments, "\n"), "\r")
	return comments, string(extra[len(comments):])
}

func (d *Document) render(value any, margin string, inline bool) hujson.ValueTrimmed {
	text := Encode(value, margin, d.indent)
	if inline {
		text = Encode(value, "", "")
	}
	parsed, _ := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(d.newline))) // it is JSON
	return parsed.Value
}

// Encode returns plain data as JavaScript would write it. With no indent, that is on one line.
func Encode(value any, margin, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, indent)
	if err := encoder.Encode(value); err != nil {
		panic(err) // callers pass plain data
	}
	return bytes.TrimSpace(text.Bytes())
}
