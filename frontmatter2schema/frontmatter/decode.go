package frontmatter

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Decode stores v in the Go value that target points to, much as [json.Unmarshal] does.
//
//   - A struct field takes the key in its yaml tag, else in its json tag, else its own name,
//     without regard to case if no key matches exactly. Other keys are ignored.
//   - A string takes any scalar as it was written, so 1.10 stays "1.10".
//   - A slice takes a list, or any other value as a list of one.
//   - A [time.Time] takes a date, with an optional time and offset; the default offset is UTC.
//     A [time.Duration] takes a string such as "1m30s".
//   - A *Value takes the value itself, and an empty interface takes the result of [Value.Any].
//   - An absent or null value leaves its target unchanged.
//
// If a value does not fit its target, the error is a [*Diagnostic] at that value.
func (v *Value) Decode(target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("frontmatter: Decode requires a non-nil pointer as its target, got %T", target)
	}
	return decodeValue(v, pointer.Elem(), "")
}

// decodeValue stores value in target, which is addressable. path names value in errors.
func decodeValue(value *Value, target reflect.Value, path string) error {
	if value == nil || value.Kind == Null {
		return nil
	}
	switch pointer := target.Addr().Interface().(type) {
	case **Value:
		*pointer = value
		return nil
	case *Value:
		*pointer = *value
		return nil
	case *any:
		*pointer = value.Any()
		return nil
	case *json.Number:
		if value.Kind != Number {
			return newTypeError(value, path, "a number")
		}
		*pointer = json.Number(canonicalizeNumber(value.Text))
		return nil
	case *time.Time:
		parsed, ok := parseTime(value.String())
		if !ok {
			return newTypeError(value, path, "a date such as 2030-01-02 or 2030-01-02T15:04:05Z")
		}
		*pointer = parsed
		return nil
	case *time.Duration:
		parsed, err := time.ParseDuration(value.String())
		if err != nil {
			return newTypeError(value, path, "a duration such as 1m30s")
		}
		*pointer = parsed
		return nil
	case json.Unmarshaler:
		return wrapUnmarshalError(value, path, pointer.UnmarshalJSON(value.AppendJSON(nil, false)))
	case encoding.TextUnmarshaler:
		if !value.IsScalar() {
			return newTypeError(value, path, "a string")
		}
		return wrapUnmarshalError(value, path, pointer.UnmarshalText([]byte(value.Text)))
	}

	switch target.Kind() {
	case reflect.Pointer:
		return decodeValue(value, allocatePointee(target), path)
	case reflect.Slice, reflect.Array:
		return decodeList(value, target, path)
	case reflect.Map:
		return decodeMap(value, target, path)
	case reflect.Struct:
		return decodeStruct(value, target, path)
	}
	return decodeScalar(value, target, path)
}

// allocatePointee returns what pointer points to, after allocating it if pointer is nil.
func allocatePointee(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	return pointer.Elem()
}

func decodeScalar(value *Value, target reflect.Value, path string) error {
	number := ""
	if value.Kind == Number {
		number = canonicalizeNumber(value.Text)
	}
	switch {
	case target.Kind() == reflect.String:
		if !value.IsScalar() {
			return newTypeError(value, path, "a string")
		}
		target.SetString(value.Text)
	case target.Kind() == reflect.Bool:
		if value.Kind != Bool {
			return newTypeError(value, path, "a boolean")
		}
		target.SetBool(value.IsTrue())
	case target.CanInt():
		parsed, err := strconv.ParseInt(number, 10, target.Type().Bits())
		if err != nil {
			return newTypeError(value, path, "an integer in the range of "+target.Kind().String())
		}
		target.SetInt(parsed)
	case target.CanUint():
		parsed, err := strconv.ParseUint(number, 10, target.Type().Bits())
		if err != nil {
			return newTypeError(value, path, "an integer in the range of "+target.Kind().String())
		}
		target.SetUint(parsed)
	case target.CanFloat():
		parsed, err := strconv.ParseFloat(number, target.Type().Bits())
		if err != nil {
			return newTypeError(value, path, "a number in the range of "+target.Kind().String())
		}
		target.SetFloat(parsed)
	default:
		return newError(value.Pos, "%s cannot be decoded into the Go type %s", describePath(path), target.Type())
	}
	return nil
}

func decodeList(value *Value, target reflect.Value, path string) error {
	items := value.Elements()
	if target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	}
	if target.Len() != len(items) {
		return newError(value.Pos, "%s must have %d items, not %d", describePath(path), target.Len(), len(items))
	}
	for index, item := range items {
		if err := decodeValue(item, target.Index(index), path+"["+strconv.Itoa(index)+"]"); err != nil {
			return err
		}
	}
	return nil
}

func decodeMap(value *Value, target reflect.Value, path string) error {
	if value.Kind != Object {
		return newTypeError(value, path, "a mapping")
	}
	if target.IsNil() {
		target.Set(reflect.MakeMapWithSize(target.Type(), len(value.Fields)))
	}
	for _, field := range value.Fields {
		fieldPath := joinPath(path, field.Key)
		keyValue := &Value{Kind: String, Pos: field.Pos, Text: field.Key}
		if Resolve(field.Key) == Number {
			keyValue.Kind = Number
		}
		key := reflect.New(target.Type().Key()).Elem()
		if err := decodeValue(keyValue, key, "the key "+fieldPath); err != nil {
			return err
		}
		element := reflect.New(target.Type().Elem()).Elem()
		if err := decodeValue(field.Value, element, fieldPath); err != nil {
			return err
		}
		target.SetMapIndex(key, element)
	}
	return nil
}

func decodeStruct(value *Value, target reflect.Value, path string) error {
	if value.Kind != Object {
		return newTypeError(value, path, "a mapping")
	}
	structFields := listStructFields(target.Type())
	for _, structField := range structFields {
		field, found := findField(value, structField.key)
		if !found {
			continue
		}
		fieldTarget := target
		for _, index := range structField.indexPath {
			if fieldTarget.Kind() == reflect.Pointer {
				fieldTarget = allocatePointee(fieldTarget)
			}
			fieldTarget = fieldTarget.Field(index)
		}
		if err := decodeValue(field.Value, fieldTarget, joinPath(path, field.Key)); err != nil {
			return err
		}
	}
	return nil
}

// structField is a settable field of a struct, which may be promoted from an embedded struct.
type structField struct {
	key       string
	indexPath []int
}

func listStructFields(structType reflect.Type) []structField {
	var fields []structField
	var opaqueIndexPath []int // of the latest embedded field whose own fields are not promoted
	for _, field := range reflect.VisibleFields(structType) {
		depth := len(opaqueIndexPath)
		if depth > 0 && len(field.Index) > depth && slices.Equal(field.Index[:depth], opaqueIndexPath) {
			continue
		}
		tag := cmp.Or(field.Tag.Get("yaml"), field.Tag.Get("json"))
		key, _, _ := strings.Cut(tag, ",")
		isPointer := field.Type.Kind() == reflect.Pointer
		isStruct := field.Type.Kind() == reflect.Struct || isPointer && field.Type.Elem().Kind() == reflect.Struct
		if field.Anonymous && key == "" && isStruct && (field.IsExported() || !isPointer) {
			continue
		}
		opaqueIndexPath = field.Index
		if field.IsExported() && tag != "-" {
			fields = append(fields, structField{key: cmp.Or(key, field.Name), indexPath: field.Index})
		}
	}
	return fields
}

// findField returns the field of object that has key, or else the first that has it in another case.
func findField(object *Value, key string) (Field, bool) {
	if index := object.findFieldIndex(key); index >= 0 {
		return object.Fields[index], true
	}
	for _, field := range object.Fields {
		if strings.EqualFold(field.Key, key) {
			return field, true
		}
	}
	return Field{}, false
}

// parseTime parses the timestamp forms of YAML, TOML and common site generators.
func parseTime(text string) (time.Time, bool) {
	if parsed, err := time.Parse("2006-1-2", text); err == nil {
		return parsed, true
	}
	text = strings.ToUpper(text)
	for _, dateAndTime := range []string{"2006-1-2T15:04:05", "2006-1-2 15:04:05", "2006-1-2T15:04", "2006-1-2 15:04"} {
		for _, offset := range []string{"Z07:00", "", " Z07:00", "Z0700", " Z0700"} {
			if parsed, err := time.Parse(dateAndTime+offset, text); err == nil {
				return parsed, true
			}
		}
	}
	return time.Time{}, false
}

func joinPath(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func describePath(path string) string { return cmp.Or(path, "the value") }

func newTypeError(value *Value, path, expected string) error {
	actual := value.Kind.Describe()
	if value.IsScalar() {
		actual = fmt.Sprintf("%.40q", value.Text)
	}
	return newError(value.Pos, "%s must be %s, not %s", describePath(path), expected, actual)
}

func wrapUnmarshalError(value *Value, path string, err error) error {
	if err == nil {
		return nil
	}
	return &Diagnostic{Pos: value.Pos, Message: fmt.Sprintf("%s is invalid: %v", describePath(path), err), Cause: err}
}
