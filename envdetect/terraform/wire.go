package terraform

import (
	"bytes"
	"errors"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"google.golang.org/protobuf/encoding/protowire"

	"prodgate/envdetect/view"
)

var errDamaged = errors.New("it is damaged")

// A message is a protocol buffer whose schema is Terraform's own business.
type message struct {
	numbers map[protowire.Number]uint64
	strings map[protowire.Number][][]byte
	// err is set once the message, or any that is read out of it, proves to be damaged.
	err *error
}

func parseMessage(data []byte, err *error) message {
	m := message{map[protowire.Number]uint64{}, map[protowire.Number][][]byte{}, err}
	for len(data) > 0 {
		field, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			*err = errDamaged
			break
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		switch kind {
		case protowire.VarintType:
			m.numbers[field], _ = protowire.ConsumeVarint(data[tagSize:])
		case protowire.BytesType:
			value, _ := protowire.ConsumeBytes(data[tagSize:])
			m.strings[field] = append(m.strings[field], value)
		}
		data = data[size:]
	}
	return m
}

func (m message) bytes(field protowire.Number) []byte {
	if all := m.strings[field]; len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}

func (m message) text(field protowire.Number) string { return string(m.bytes(field)) }

func (m message) message(field protowire.Number) message { return parseMessage(m.bytes(field), m.err) }

// value reads a DynamicValue, without the provider's schema.
func (m message) value() any {
	value, err := unpackValue(m.bytes(content))
	if err != nil {
		*m.err = errDamaged
	}
	return value
}

func unpackValue(packed []byte) (any, error) {
	return unpackNext(msgpack.NewDecoder(bytes.NewReader(packed)), 0)
}

// unpackNext is the library's DecodeInterface, but bounds nesting and reads
// an extension as what it means in a plan: known only after apply.
func unpackNext(decoder *msgpack.Decoder, depth int) (any, error) {
	code, err := decoder.PeekCode()
	switch {
	case err != nil || depth > maxNesting:
		return nil, errDamaged
	case msgpcode.IsExt(code):
		return view.Unknown, decoder.Skip()
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		return unpackMap(decoder, depth)
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		size, err := decoder.DecodeArrayLen()
		var list []any
		for i := 0; i < size && err == nil; i++ {
			var item any
			item, err = unpackNext(decoder, depth+1)
			list = append(list, item)
		}
		return list, err
	}
	value, err := decoder.DecodeInterfaceLoose()
	switch number := value.(type) {
	case int64:
		value = float64(number)
	case uint64:
		value = float64(number)
	}
	return value, err
}

func unpackMap(decoder *msgpack.Decoder, depth int) (any, error) {
	size, err := decoder.DecodeMapLen()
	object := map[string]any{}
	for i := 0; i < size && err == nil; i++ {
		var name string
		if name, err = decoder.DecodeString(); err == nil {
			object[name], err = unpackNext(decoder, depth+1)
		}
	}
	return object, err
}
