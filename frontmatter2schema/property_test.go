package frontmatter2schema_test

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The seed is fixed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var textGenerator = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"a", "word", "語", "é", "😀", " ", "  ", "\t", "\n", "\n\n", ":", ": ", "#", " #", "-", "- ", "---", "...", "'", `"`, `\`, `\n`, "[", "]", "{", "}", ",",
	"*", "&", "!", "|", ">", "<", "<<", "%", "@", "`", "?", "~", "no", "null", "true", "1", "012", "1.10", "e3", "0x1F", "2030-01-02", "12:30", "_", ".", "\u00a0",
}), 0, 5), func(parts []string) string { return strings.Join(parts, "") })

func drawValue(t *rapid.T, depth int) *f2s.Value {
	// The numbers above Object make strings more frequent.
	value := &f2s.Value{Kind: frontmatter.Kind(rapid.IntRange(0, 7).Draw(t, "kind"))}
	if depth == 0 {
		value.Kind = frontmatter.Object
	} else if value.Kind > frontmatter.Object || depth > 3 {
		value.Kind = frontmatter.String
	}
	switch value.Kind {
	case frontmatter.Bool:
		value.Text = strconv.FormatBool(rapid.Bool().Draw(t, "bool"))
	case frontmatter.Number:
		value.Text = fmt.Sprint(float64(rapid.IntRange(-4000, 4000).Draw(t, "number")) / 4)
	case frontmatter.String:
		value.Text = textGenerator.Draw(t, "text")
	case frontmatter.List:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			value.Items = append(value.Items, drawValue(t, depth+1))
		}
	case frontmatter.Object:
		for _, key := range rapid.SliceOfNDistinct(textGenerator, 0, 3, rapid.ID).Draw(t, "keys") {
			value.Fields = append(value.Fields, frontmatter.Field{Key: key, Value: drawValue(t, depth+1)})
		}
	}
	return value
}

// drawYAMLNode returns value for another library to write, in a style drawn for each node.
func drawYAMLNode(t *rapid.T, value *f2s.Value) *yaml.Node {
	if value.Kind == frontmatter.String {
		styles := []yaml.Style{0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}
		if frontmatter.Resolve(value.Text) != frontmatter.String || value.Text == "<<" {
			styles = styles[1:3]
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value.Text, Style: rapid.SampledFrom(styles).Draw(t, "style")}
	}
	node := &yaml.Node{Kind: yaml.MappingNode, Style: rapid.SampledFrom([]yaml.Style{0, 0, yaml.FlowStyle}).Draw(t, "style")}
	if value.Kind == frontmatter.List {
		node.Kind = yaml.SequenceNode
	} else if value.Kind != frontmatter.Object {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: string(value.AppendJSON(nil, false))}
	}
	for _, item := range value.Items {
		node.Content = append(node.Content, drawYAMLNode(t, item))
	}
	for _, field := range value.Fields {
		node.Content = append(node.Content, drawYAMLNode(t, frontmatter.NewString(field.Key)), drawYAMLNode(t, field.Value))
	}
	return node
}

// isDecodedAs reports whether another library's unmarshal decodes text to expected.
func isDecodedAs(expected *f2s.Value, text []byte, unmarshal func([]byte, any) error) bool {
	var decoded any
	if unmarshal(text, &decoded) != nil {
		return false
	}
	// A round trip through JSON gives both sides the same Go types.
	decodedJSON, err := json.Marshal(decoded)
	if err != nil {
		return false
	}
	var actualData, expectedData any
	if json.Unmarshal(decodedJSON, &actualData) != nil || json.Unmarshal([]byte(formatJSON(expected)), &expectedData) != nil {
		return false
	}
	return reflect.DeepEqual(actualData, expectedData)
}

func TestParseRoundTripsEveryYAMLStyle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := drawValue(t, 0)
		var text strings.Builder
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(rapid.IntRange(2, 5).Draw(t, "indent"))
		if encoder.Encode(drawYAMLNode(t, value)) != nil || !isDecodedAs(value, []byte(text.String()), yaml.Unmarshal) {
			t.Skip("the other library cannot write this")
		}
		file := "---\n" + text.String() + "---\n"
		if rapid.Bool().Draw(t, "windows") {
			file = "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")
		}
		actual, err := frontmatter.Parse([]byte(file))
		if err != nil || formatJSON(actual) != formatJSON(value) {
			t.Fatalf("%q\n got %s, %v\nexpected %s", file, formatJSON(actual), err, formatJSON(value))
		}
	})
}

type xmlElement struct {
	XMLName  xml.Name
	Key      *string      `xml:"key,attr"`
	Text     string       `xml:",chardata"`
	Children []xmlElement `xml:",any"`
}

func (e xmlElement) isEncodingOf(value *f2s.Value) bool {
	if len(e.Children) != len(value.Items)+len(value.Fields) {
		return false
	}
	for index, item := range value.Items {
		if !e.Children[index].isEncodingOf(item) {
			return false
		}
	}
	for index, field := range value.Fields {
		child := e.Children[index]
		key := cmp.Or(child.Key, &child.XMLName.Local)
		if *key != field.Key || !child.isEncodingOf(field.Value) {
			return false
		}
	}
	return len(e.Children) > 0 || e.Text == value.String()
}

func isParsedAs(expected *f2s.Value, text []byte, parse func([]byte) (*f2s.Value, error)) bool {
	actual, err := parse(text)
	return err == nil && formatJSON(actual) == formatJSON(expected)
}

func TestEncodeRoundTrip(t *testing.T) {
	tests := []struct {
		format       f2s.Format
		isEncodingOf func(text []byte, value *f2s.Value) bool
	}{
		{f2s.JSON, func(text []byte, value *f2s.Value) bool {
			return isDecodedAs(value, text, json.Unmarshal) && isParsedAs(value, text, frontmatter.ParseJSON)
		}},
		{f2s.YAML, func(text []byte, value *f2s.Value) bool {
			return isDecodedAs(value, text, yaml.Unmarshal) && isParsedAs(value, text, frontmatter.ParseYAML)
		}},
		{f2s.XML, func(text []byte, value *f2s.Value) bool {
			var root xmlElement
			return xml.Unmarshal(text, &root) == nil && root.isEncodingOf(value)
		}},
	}
	for _, test := range tests {
		t.Run(string(test.format), rapid.MakeCheck(func(t *rapid.T) {
			value := drawValue(t, 0)
			text, err := f2s.Encode(value, test.format)
			if err != nil || !test.isEncodingOf(text, value) {
				t.Fatalf("%s is encoded as %q (error %v), which does not decode to it", formatJSON(value), text, err)
			}
		}))
	}
}
