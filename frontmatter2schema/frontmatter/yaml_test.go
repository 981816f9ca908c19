package frontmatter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

var validYAMLCases = []struct{ name, yaml, expected string }{
	{"tab in a plain scalar", "a: b\tc", `{"a":"b\tc"}`},
	{"tabs around a quoted scalar", "a:\t\"b\tc\"\t# d\nb: 1", `{"a":"b\tc","b":1}`},
	{"empty list item", "a:\n- \nb: 1", `{"a":[null],"b":1}`},
	{"merge key", "b: &b {x: 1, y: 1}\nc:\n  x: 2\n  <<: *b\n  z: 3", `{"b":{"x":1,"y":1},"c":{"x":2,"y":1,"z":3}}`},
	{"CRLF", "a: \"x\r\n  y\"\r\nb: |\r\n  p\r\n  q\r\n", `{"a":"x y","b":"p\nq\n"}`},
	{"numbers", "a: [012, 1e3, 0x1F, 1.10, 1.0, -0, .5, 1e999]", `{"a":["012",1000,31,1.1,1,0,0.5,"1e999"]}`},
	{"digit separators", "a: [2024_01, 1_000.5, 0x1_F, 1_]", `{"a":["2024_01","1_000.5","0x1_F","1_"]}`},
	{"YAML 1.1 scalars", "a: [no, on, 12:30, 2030-01-02, .inf, .nan, 1.2.3, True, ~]", `{"a":["no","on","12:30","2030-01-02",".inf",".nan","1.2.3",true,null]}`},
	{"large integer", "a: 123456789012345678901234567890", `{"a":123456789012345678901234567890}`},
	{"chomping", "a: |-\n  x  \nb: |\n# c\nc: >+\n  p\n  q\n\n   r\n\n", `{"a":"x  ","b":"","c":"p q\n\n r\n\n"}`},
	{"indentation indicator", "a: |2\n   x\n  \ty\n  # z\n", `{"a":" x\n\ty\n# z\n"}`},
	{"colons in a flow collection", "a: {t: [12:30, http://x], \"q\":1, e}", `{"a":{"t":["12:30","http://x"],"q":1,"e":null}}`},
	{"multi-line plain scalars", "a: x\n  - y # c\nb: p\n\n  q", `{"a":"x - y","b":"p\nq"}`},
	{"keys that resemble indicators", "a <<: b\n...c: d\n'<<': 1", `{"a <<":"b","...c":"d","<<":1}`},
	{"escapes", `a: "\x41\u00e9\ud83d\ude00\n\\"`, `{"a":"Aé😀\n\\"}`},
	{"explicit and non-string keys", "? a\n: !!str 1\n2: [k: v]\ntrue: 'it''s'", `{"a":"1","2":[{"k":"v"}],"true":"it's"}`},
	{"compact nesting", "a:\n  - - 1\n    - 2\n  - k: 1\n    l: [\n\t  x,\n    ]", `{"a":[[1,2],{"k":1,"l":["x"]}]}`},
	{"empty block scalars", "a: |2+\n\nb:\n  - >1-\n  - c: |2\n    d: x |2", `{"a":"\n","b":["",{"c":"","d":"x |2"}]}`},
	{"block scalar as a key", "a: 'x\n\n'\nb:\n  ? |2-\n\n    k\n  : 1", `{"a":"x\n","b":{"\nk":1}}`},
	{"block scalar of an explicit key", "? \"k\"\n: |-\n  # x", `{"k":"# x"}`},
	{"tab that starts a block scalar's line", "a: |-\n \tb\nc: >\n \t\n d\ne: |\n  \t  f\n  g\n", `{"a":"\tb","c":"\t\nd\n","e":"\t  f\ng\n"}`},
	{"spaces and a tab before a value", "a:\n \tb\nc:\n  -\n   \t[d]\ne: f\n \tg", `{"a":"b","c":[["d"]],"e":"f g"}`},
	{"local tags", "a: !Ref b\nc: !Fn::If [1, !x &y 2]\nd: !Sub |\n  e\nf: !g\n  h: *y", `{"a":"b","c":[1,2],"d":"e\n","f":{"h":2}}`},
	{"other tags", "a: ! 1\nb: !<tag:yaml.org,2002:str> 2\nc: !!set {d}", `{"a":"1","b":"2","c":{"d":null}}`},
	{"document markers", "---\na: 1\n...\n", `{"a":1}`},
}

func TestParseYAML(t *testing.T) {
	for _, testCase := range validYAMLCases {
		t.Run(testCase.name, func(t *testing.T) {
			value, err := frontmatter.ParseYAML([]byte(testCase.yaml))
			if err != nil || formatJSON(value) != testCase.expected {
				t.Errorf("ParseYAML(%q) = %s, %v, expected %s", testCase.yaml, formatJSON(value), err, testCase.expected)
			}
		})
	}
}

// generateAliasBomb returns 40 lines whose expansion has 2^40 values.
func generateAliasBomb() string {
	lines := []string{"a0: &a0 [x, x]"}
	for level := 1; level < 40; level++ {
		lines = append(lines, fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]", level, level-1))
	}
	return strings.Join(lines, "\n")
}

func TestYAMLErrors(t *testing.T) {
	for _, testCase := range []struct{ name, yaml, position, message string }{
		{"colon in a value", "a: Fix: it", "2:4", "in quotes"},
		{"text after a list", "名前: [a] [b]", "2:9", "in quotes"},
		{"asterisk", "a: *bold* text", "2:4", "in quotes"},
		{"reserved indicator", "a: @me", "2:4", "in quotes"},
		{"double braces", "a: {{x}}", "2:5", "in quotes"},
		{"unclosed list", "a: [x", "2:4", "not closed"},
		{"unclosed quote", "a: \"x\nb: \"y\"", "2:4", "not closed"},
		{"text after a quote", `a: "x" y`, "2:8", "closing quote"},
		{"invalid escape", `a: "C:\users"`, "2:4", "backslash"},
		{"tab indentation", "a:\n\tb: 1", "3:2", "indent with spaces"},
		{"misaligned key", "a:\n    b: 1\n  c: 2", "4:3", "indentation"},
		{"line without a key", "a: 1\nloose text", "3:1", "key: value"},
		{"duplicate key", "a: 1\na: 2", "3:1", `"a" is repeated`},
		{"invalid UTF-8", "a: caf\xe9", "2:7", "UTF-8"},
		{"alias cycle", "a: &x [*x]", "2:8", "no complete anchor"},
		{"tag mismatch", "a: !!int x", "2:10", "tag"},
		{"unknown standard tag", "a: !!important note", "2:4", "in quotes"},
		{"tag without a value", "a: !important", "2:4", "in quotes"},
		{"glob that resembles a tag", "a: !*.ts b", "2:4", "in quotes"},
		{"spaces and a tab before a key", "a:\n \tb: 1", "3:3", "indent with spaces"},
		{"tab before a value", "a:\n  b:\n \t\tc", "4:4", "indent with spaces"},
		{"alias expansion", generateAliasBomb(), "16:18", "aliases expand"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := frontmatter.Parse(wrapInMarkers(testCase.yaml))
			assertDiagnostic(t, testCase.yaml, err, testCase.position, testCase.message)
		})
	}
}

// pathologicalCase is one of the most expensive known inputs within the size limit.
// Its result is either the value of the key "a" or an error.
type pathologicalCase struct {
	name, yaml        string
	expected          string
	position, message string
}

func generatePathologicalCases() []pathologicalCase {
	const size = frontmatter.MaxSize - 16
	var keys strings.Builder
	for index := 0; keys.Len() < size-16; index++ {
		fmt.Fprintf(&keys, "%x_:\n", index)
	}
	repeat := strings.Repeat
	return []pathologicalCase{
		{name: "keys", yaml: keys.String() + "a: 1", expected: "1"},
		{name: "list", yaml: "a: [" + repeat("1,", size/2) + "1]", expected: "[" + repeat("1,", size/2) + "1]"},
		{name: "angle brackets", yaml: "a: " + repeat("<", size), expected: `"` + repeat("<", size) + `"`},
		{name: "blank lines", yaml: "a: |\n x" + repeat("\n", size), expected: `"x\n"`},
		{name: "tabs", yaml: `a: "` + repeat("x\t", size/2) + `"`, expected: `"` + repeat(`x\t`, size/2) + `"`},
		{name: "block headers", yaml: "a:" + repeat(" | #", size/8) + repeat("\n", size/2), expected: `""`},
		{name: "continuation lines", yaml: "a: x" + repeat("\n -", size/3), expected: `"x` + repeat(" -", size/3) + `"`},
		{name: "brackets", yaml: "a: " + repeat("[", size), position: "2:67", message: "nested deeper"},
		{name: "dashes", yaml: "a:\n" + repeat("- ", size/2), position: "3:127", message: "nested deeper"},
		{name: "anchors", yaml: "a: " + repeat("&a ", size/3), position: "2:16", message: "unexpected"},
	}
}

func TestParsePathologicalInput(t *testing.T) {
	for _, testCase := range generatePathologicalCases() {
		t.Run(testCase.name, func(t *testing.T) {
			value, err := frontmatter.Parse(wrapInMarkers(testCase.yaml))
			if testCase.message != "" {
				assertDiagnostic(t, testCase.yaml, err, testCase.position, testCase.message)
			} else if actual := formatJSON(value.Get("a")); err != nil || actual != testCase.expected {
				t.Errorf("Parse(%.40q) = %.40s, %v, expected %.40s", testCase.yaml, actual, err, testCase.expected)
			}
		})
	}
}

// FuzzYAML checks that the JSON encoding of any parsed value parses as YAML to the same value.
func FuzzYAML(f *testing.F) {
	for _, testCase := range validYAMLCases {
		f.Add(testCase.yaml)
	}
	f.Fuzz(func(t *testing.T, yaml string) {
		value, err := frontmatter.ParseYAML([]byte(yaml))
		if err != nil {
			return
		}
		encoded := formatJSON(value)
		reparsed, err := frontmatter.ParseYAML([]byte(encoded))
		if err != nil || formatJSON(reparsed) != encoded {
			t.Fatalf("ParseYAML(%q) = %s, %v, expected the input", encoded, formatJSON(reparsed), err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	file := []byte("---\nc1: git\nc2: review\nc3: patch\ntitle: Review a patch\ndescription: Read a patch and point out defects before it is merged\n" +
		"options:\n  edition:\n    - default\n  adaptation:\n    - default\n    - short\n  file: false\n  stdin: true\nuv:\n  - lang: The language\n---\nBody\n")
	for b.Loop() {
		if _, err := frontmatter.Parse(file); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkParsePathologicalInput(b *testing.B) {
	for _, testCase := range generatePathologicalCases() {
		b.Run(testCase.name, func(b *testing.B) {
			file := wrapInMarkers(testCase.yaml)
			for b.Loop() {
				if _, err := frontmatter.Parse(file); (err != nil) != (testCase.message != "") {
					b.Fatalf("error = %v, expected %q", err, testCase.message)
				}
			}
		})
	}
}

func BenchmarkParseLenient(b *testing.B) {
	for _, lineCount := range []int{100, 10_000} {
		b.Run(fmt.Sprintf("%d invalid lines", lineCount), func(b *testing.B) {
			var yaml strings.Builder
			for index := range lineCount {
				fmt.Fprintf(&yaml, "k%d: Fix: it\n", index)
			}
			parts := frontmatter.Split(wrapInMarkers(yaml.String()))
			for b.Loop() {
				if _, recovered, err := parts.ParseLenient(); len(recovered) != lineCount {
					b.Fatalf("%d values recovered, error %v; expected %d", len(recovered), err, lineCount)
				}
			}
		})
	}
}
