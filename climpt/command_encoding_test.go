package climpt

import (
	"reflect"
	"testing"
)

// fillValue sets every field below value to a distinct value that is not zero.
func fillValue(t *testing.T, value reflect.Value, path string) {
	switch value.Kind() {
	case reflect.String:
		value.SetString(path)
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Uint8:
		value.SetUint(uint64(len(path)))
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fillValue(t, value.Index(0), path)
	case reflect.Struct:
		for field, fieldValue := range value.Fields() {
			fillValue(t, fieldValue, path+"."+field.Name)
		}
	default:
		t.Fatalf("%s has the kind %s, which fillValue does not support", path, value.Kind())
	}
}

func TestEncodingKeepsEveryFieldOfCommand(t *testing.T) {
	filled := &Command{}
	fillValue(t, reflect.ValueOf(filled).Elem(), "Command")
	expected := []*Command{filled, {Name: filled.Name}}
	if decoded := decodeCommands(filled.Name, encodeCommands(expected)); !reflect.DeepEqual(decoded, expected) {
		t.Errorf("decoded commands = %+v and %+v, expected %+v and %+v", *decoded[0], *decoded[1], *expected[0], *expected[1])
	}
}
