package frontmatter_test

import (
	"slices"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestParseLenientRecoversOneLineValues(t *testing.T) {
	for _, testCase := range []struct {
		name, yaml, expected string
		recoveredLines       []int
	}{
		{"valid", "a: [1]", `{"a":[1]}`, nil},
		{"colon", "a: Fix: it # now \nb:\n  c: 1", `{"a":"Fix: it # now","b":{"c":1}}`, []int{2}},
		{"several", "a: [a] [b]\r\n\r\n# c\r\nb: *.ts\r\nc: 1", `{"a":"[a] [b]","b":"*.ts","c":1}`, []int{2, 5}},
		{"quotes", "a: \"x\nb: \"y\"\n'c: d': 'it's'", `{"a":"\"x","b":"y","c: d":"'it's'"}`, []int{2, 4}},
		{"alias stays an alias", "a:\n  b: &x 1\nc: *x\nd: @me", `{"a":{"b":1},"c":1,"d":"@me"}`, []int{5}},
		{"block scalar is untouched", "a: |\n  b: c: d\nmy key: {{x}}", `{"a":"b: c: d\n","my key":"{{x}}"}`, []int{4}},
		{"indented mapping", "  a: 1\n  b: `x`", "{\"a\":1,\"b\":\"`x`\"}", []int{3}},
		{"trailing colon", "a: Do this:\nb: - x", `{"a":"Do this:","b":"- x"}`, []int{2, 3}},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			value, recovered, err := frontmatter.Split(wrapInMarkers(testCase.yaml)).ParseLenient()
			var lines []int
			for _, diagnostic := range recovered {
				lines = append(lines, diagnostic.Line)
			}
			if err != nil || formatJSON(value) != testCase.expected || !slices.Equal(lines, testCase.recoveredLines) {
				t.Errorf("ParseLenient of %q = %s, lines %v, %v; expected %s, lines %v", testCase.yaml, formatJSON(value), lines, err, testCase.expected, testCase.recoveredLines)
			}
		})
	}
}

func TestParseLenientKeepsStrictErrorAndPosition(t *testing.T) {
	parts := frontmatter.Split(wrapInMarkers("a: 1\n名前:  Fix: it"))
	_, strictErr := parts.Parse()
	value, recovered, err := parts.ParseLenient()
	if err != nil || recovered.Error() != strictErr.Error() {
		t.Fatalf("recovered = %v, error = %v; expected %v", recovered, err, strictErr)
	}
	expected := frontmatter.Pos{Line: 3, Col: 6}
	if actual := value.Get("名前").Pos; actual != expected {
		t.Errorf("position = %v, expected %v", actual, expected)
	}
}

func TestParseLenientRejectsOtherErrors(t *testing.T) {
	for _, testCase := range []struct{ name, yaml, position, message string }{
		{"nested value", "a: x: y\nb:\n  c: Fix: it", "4:6", "in quotes"},
		{"value of two lines", "a: Fix: it\n  now", "2:4", "in quotes"},
		{"duplicate key", "a: *.ts\na: 1", "3:1", "repeated"},
		{"invalid UTF-8", "a: caf\xe9", "2:7", "UTF-8"},
		{"alias expansion", generateAliasBomb(), "16:18", "aliases expand"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, _, err := frontmatter.Split(wrapInMarkers(testCase.yaml)).ParseLenient()
			assertDiagnostic(t, testCase.yaml, err, testCase.position, testCase.message)
		})
	}
}

// FuzzParseLenient checks that ParseLenient reports an error, recovered or not, exactly when Parse does.
func FuzzParseLenient(f *testing.F) {
	f.Add("a: Fix: it\nb: &x [1]\nc: *x\nd: *.ts")
	f.Fuzz(func(t *testing.T, yaml string) {
		parts := frontmatter.Split(wrapInMarkers(yaml))
		_, strictErr := parts.Parse()
		_, recovered, err := parts.ParseLenient()
		if (strictErr != nil) != (err != nil || len(recovered) > 0) {
			t.Fatalf("Parse returns %v, but ParseLenient returns %v and %v", strictErr, recovered, err)
		}
	})
}
