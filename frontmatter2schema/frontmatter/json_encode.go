package frontmatter

import (
	"slices"
	"strconv"
	"strings"
)

// MarshalJSON returns v as compact JSON in its own key order.
func (v *Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil, false), nil }

// AppendJSON appends v to buffer as JSON, compact or indented by two spaces.
// Only quotes, backslashes and control characters are escaped.
func (v *Value) AppendJSON(buffer []byte, indent bool) []byte {
	encoder := jsonEncoder{buffer: buffer, isIndented: indent}
	encoder.writeValue(v, 0)
	return encoder.buffer
}

type jsonEncoder struct {
	buffer     []byte
	isIndented bool
}

func (e *jsonEncoder) writeValue(value *Value, depth int) {
	switch {
	case value == nil || value.Kind == Null:
		e.buffer = append(e.buffer, "null"...)
	case value.Kind == Bool:
		e.buffer = strconv.AppendBool(e.buffer, value.IsTrue())
	case value.Kind == Number:
		e.buffer = append(e.buffer, canonicalizeNumber(value.Text)...)
	case value.Kind == String:
		e.buffer = appendJSONString(e.buffer, value.Text)
	case value.Kind == List:
		e.writeList(value.Items, depth)
	default:
		e.writeObject(value.Fields, depth)
	}
}

func (e *jsonEncoder) writeList(items []*Value, depth int) {
	e.buffer = append(e.buffer, '[')
	for index, item := range items {
		e.beginMember(index, depth+1)
		e.writeValue(item, depth+1)
	}
	if len(items) > 0 {
		e.writeLineBreak(depth)
	}
	e.buffer = append(e.buffer, ']')
}

func (e *jsonEncoder) writeObject(fields []Field, depth int) {
	e.buffer = append(e.buffer, '{')
	for index, field := range fields {
		e.beginMember(index, depth+1)
		e.buffer = appendJSONString(e.buffer, field.Key)
		e.buffer = append(e.buffer, ':')
		if e.isIndented {
			e.buffer = append(e.buffer, ' ')
		}
		e.writeValue(field.Value, depth+1)
	}
	if len(fields) > 0 {
		e.writeLineBreak(depth)
	}
	e.buffer = append(e.buffer, '}')
}

// beginMember writes the separator before the item or field at index.
func (e *jsonEncoder) beginMember(index, depth int) {
	// append grows a large slice by only a quarter, which would copy a large output many times.
	if len(e.buffer) > 4096 && cap(e.buffer)-len(e.buffer) < 1024 {
		e.buffer = slices.Grow(e.buffer, len(e.buffer))
	}
	if index > 0 {
		e.buffer = append(e.buffer, ',')
	}
	e.writeLineBreak(depth)
}

func (e *jsonEncoder) writeLineBreak(depth int) {
	if !e.isIndented {
		return
	}
	e.buffer = append(e.buffer, '\n')
	for range depth {
		e.buffer = append(e.buffer, ' ', ' ')
	}
}

func appendJSONString(buffer []byte, text string) []byte {
	const (
		hexDigits     = "0123456789abcdef"
		escaped       = "\"\\\b\f\n\r\t"
		escapeLetters = `"\bfnrt` // parallel to escaped
	)
	buffer = append(buffer, '"')
	pendingOffset := 0
	for offset := range len(text) {
		character := text[offset]
		if character >= ' ' && character != '"' && character != '\\' {
			continue
		}
		buffer = append(buffer, text[pendingOffset:offset]...)
		pendingOffset = offset + 1
		if index := strings.IndexByte(escaped, character); index >= 0 {
			buffer = append(buffer, '\\', escapeLetters[index])
		} else {
			buffer = append(buffer, '\\', 'u', '0', '0', hexDigits[character>>4], hexDigits[character&15])
		}
	}
	buffer = append(buffer, text[pendingOffset:]...)
	return append(buffer, '"')
}
