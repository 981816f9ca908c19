package frontmatter

import (
	"encoding/json"
	"slices"
)

// Kind is the JSON type of a [Value].
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// Describe returns the name of k for a message, such as "a list".
func (k Kind) Describe() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a mapping"}[k]
}

// Pos is a position in a file. Both numbers count from 1, and Col counts characters.
// The zero Pos is an unknown position.
type Pos struct{ Line, Col int }

// Value is a JSON value with its key order and its position in the source.
// A nil *Value is an absent value, on which every method may be called. Parts of a
// value may be shared, so treat it as read-only; [Value.With] returns modified copies.
type Value struct {
	Kind Kind
	Pos
	Text   string   // the content of a String; a Number or Bool as it was written
	Items  []*Value // of a List
	Fields []Field  // of an Object
}

// Field is one entry of an object.
type Field struct {
	Key   string
	Pos   Pos // of the key
	Value *Value
}

// NewString returns a string value.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewList returns a list of items.
func NewList(items ...*Value) *Value { return &Value{Kind: List, Items: items} }

// NewValue converts a Go value as [json.Marshal] does. The result has no positions.
// A non-nil *Value is returned as it is.
func NewValue(value any) (*Value, error) {
	if converted, ok := value.(*Value); ok && converted != nil {
		return converted, nil
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	parser := newJSONParser(string(encoded), 1)
	parser.omitsPositions = true
	return parser.parseValue(0)
}

// Is reports whether v is present and of the given kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsScalar reports whether v is a string, a number or a boolean.
func (v *Value) IsScalar() bool { return v.Is(String) || v.Is(Number) || v.Is(Bool) }

// IsTrue reports whether v is the boolean true.
func (v *Value) IsTrue() bool {
	return v.Is(Bool) && (v.Text == "true" || v.Text == "True" || v.Text == "TRUE")
}

// String returns a scalar as it was written, and "" for any other value.
func (v *Value) String() string {
	if !v.IsScalar() {
		return ""
	}
	return v.Text
}

// Elements returns the items of a list, nil for an absent or null value,
// and any other value as a list of one.
func (v *Value) Elements() []*Value {
	switch {
	case v == nil || v.Kind == Null:
		return nil
	case v.Kind == List:
		return v.Items
	}
	return []*Value{v}
}

// Strings returns [Value.String] of each of [Value.Elements].
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.Elements() {
		texts = append(texts, item.String())
	}
	return texts
}

// Entries returns the fields of an object, and nil for any other value.
func (v *Value) Entries() []Field {
	if v == nil {
		return nil
	}
	return v.Fields
}

// Get follows keys through nested objects. It returns nil if a key is missing.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		index := v.findFieldIndex(key)
		if index < 0 {
			return nil
		}
		v = v.Fields[index].Value
	}
	return v
}

func (v *Value) findFieldIndex(key string) int {
	fields := v.Entries()
	for index := range fields {
		if fields[index].Key == key {
			return index
		}
	}
	return -1
}

// With returns a copy of v that has replacement at the path of keys. A new key is appended, and
// a value on the path that is not an object is replaced by one. A nil replacement removes the key.
func (v *Value) With(replacement *Value, keys ...string) *Value {
	if len(keys) == 0 {
		return replacement
	}
	object := &Value{Kind: Object}
	if v.Is(Object) {
		object.Pos = v.Pos
		object.Fields = slices.Clone(v.Fields)
	}
	index := object.findFieldIndex(keys[0])
	if index < 0 {
		index = len(object.Fields)
		object.Fields = append(object.Fields, Field{Key: keys[0]})
	}
	field := &object.Fields[index]
	field.Value = field.Value.With(replacement, keys[1:]...)
	if field.Value == nil {
		object.Fields = slices.Delete(object.Fields, index, index+1)
	}
	return object
}

// Any converts v to the types of encoding/json, with numbers as [json.Number].
func (v *Value) Any() any {
	if v == nil {
		return nil
	}
	switch v.Kind {
	case Bool:
		return v.IsTrue()
	case Number:
		return json.Number(canonicalizeNumber(v.Text))
	case String:
		return v.Text
	case List:
		list := make([]any, len(v.Items))
		for index, item := range v.Items {
			list[index] = item.Any()
		}
		return list
	case Object:
		object := make(map[string]any, len(v.Fields))
		for _, field := range v.Fields {
			object[field.Key] = field.Value.Any()
		}
		return object
	}
	return nil
}

// keySet detects duplicate keys in linear time. It stays nil for a small object, where a scan is faster.
type keySet map[string]bool

// insert records key, and reports whether it is new. fields are those of all earlier insertions.
func (s *keySet) insert(key string, fields []Field) bool {
	const maxScannedFieldCount = 24
	if *s == nil && len(fields) < maxScannedFieldCount {
		return !slices.ContainsFunc(fields, func(field Field) bool { return field.Key == key })
	}
	if *s == nil {
		*s = keySet{}
		for _, field := range fields {
			(*s)[field.Key] = true
		}
	}
	if (*s)[key] {
		return false
	}
	(*s)[key] = true
	return true
}
