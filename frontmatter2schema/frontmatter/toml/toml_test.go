package toml_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter/toml"
)

func parseFile(file string) (*frontmatter.Value, error) {
	return frontmatter.Parse([]byte(file), toml.ParseFrontmatter)
}

var validCases = []struct{ name, source, expected string }{
	{"empty", "", `{}`},
	{"key order", "z = 'a'\n\"a b\" = \"\\u00e9\"\nm = true", `{"z":"a","a b":"é","m":true}`},
	{"numbers", "a = [1_000, +1.10, 0xF_F, 0o7, 0b11, 1e3, -inf, nan]", `{"a":[1000,1.1,255,7,3,1000,"-inf","nan"]}`},
	{"dates as written", "a = [2030-01-02, 2030-01-02 03:04:05.60+09:00, 03:04:05]", `{"a":["2030-01-02","2030-01-02 03:04:05.60+09:00","03:04:05"]}`},
	{"tables", "a.b = 1\na.c = {d.e = [], f = {}}\n[g.h]\n[g]\ni = 2", `{"a":{"b":1,"c":{"d":{"e":[]},"f":{}}},"g":{"h":{},"i":2}}`},
	{"arrays of tables", "[[a]]\nb = 1\n[a.c]\n[[a]]\n[[a.d]]\ne = 2", `{"a":[{"b":1,"c":{}},{"d":[{"e":2}]}]}`},
	{"multi-line string", "a = '''\nb\nc'''", `{"a":"b\nc"}`},
}

func TestParseFrontmatter(t *testing.T) {
	for _, testCase := range validCases {
		t.Run(testCase.name, func(t *testing.T) {
			clean := "+++\n" + testCase.source + "\n+++\nBody\n"
			for _, file := range []string{clean, strings.ReplaceAll(clean, "\n", "\r"), "\ufeff<!-- c -->\r\n" + strings.ReplaceAll(clean, "\n", "\r\n")} {
				value, err := parseFile(file)
				if actual := string(value.AppendJSON(nil, false)); err != nil || actual != testCase.expected {
					t.Errorf("Parse(%q) = %s, %v, expected %s", file, actual, err, testCase.expected)
				}
			}
		})
	}
}

func TestParseFrontmatterKeepsPositionsAndText(t *testing.T) {
	value, err := parseFile("\n+++\n\"名前\" = 1.10\nlist = [ # [\n  ['['], [false],\n]\n+++\n")
	if err != nil {
		t.Fatal(err)
	}
	list := value.Get("list")
	actual := fmt.Sprint(value.Get("名前"), value.Get("名前").Pos, value.Fields[1].Pos, list.Pos, list.Items[0].Pos, list.Items[1].Pos, list.Items[1].Items[0].Pos)
	const expected = "1.10 {3 8} {4 1} {4 8} {5 3} {5 10} {5 11}"
	if actual != expected {
		t.Errorf("text and positions = %s, expected %s", actual, expected)
	}
}

func TestParseFrontmatterErrors(t *testing.T) {
	for _, testCase := range []struct{ name, file, expectedPrefix string }{
		{"syntax", "+++\na = 1\n\"名前\" = x\n+++\n", "3:8: invalid TOML"},
		{"duplicate key", "+++\na = 1\na = 2\n+++\n", "3:1: invalid TOML"},
		{"invalid date", "+++\na = 2030-02-30\n+++\n", "2:13: invalid TOML"},
		{"invalid UTF-8", "+++\na = 'caf\xe9'\n+++\n", "2:9: invalid TOML"},
		{"unclosed", "+++\na = 1\n", "1:1: frontmatter is not closed"},
		{"too large", "+++\n" + strings.Repeat("#\n", frontmatter.MaxSize) + "+++\n", "1:1: frontmatter is larger"},
		{"deep arrays", "+++\na = " + strings.Repeat("[", 64) + strings.Repeat("]", 64) + "\n+++\n", "2:68: values are nested"},
		{"deep keys", "+++\n" + strings.Repeat("a.", 64) + "a = 1\n+++\n", "2:127: values are nested"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := parseFile(testCase.file)
			_, isDiagnostic := errors.AsType[*frontmatter.Diagnostic](err)
			if !isDiagnostic || !strings.HasPrefix(err.Error(), testCase.expectedPrefix) {
				t.Errorf("Parse(%.60q) error = %v, expected a diagnostic that starts with %q", testCase.file, err, testCase.expectedPrefix)
			}
		})
	}
}

// FuzzParse checks that any parsed value encodes to valid JSON without duplicate keys.
func FuzzParse(f *testing.F) {
	for _, testCase := range validCases {
		f.Add(testCase.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		value, err := toml.Parse([]byte(source))
		if err != nil {
			return
		}
		if _, err := frontmatter.ParseJSON(value.AppendJSON(nil, false)); err != nil {
			t.Fatalf("Parse(%q) encodes to invalid JSON: %v", source, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, keyCount := range []int{10, 20_000} {
		b.Run(fmt.Sprintf("%d keys", keyCount), func(b *testing.B) {
			var source []byte
			for index := range keyCount {
				source = fmt.Appendf(source, "k%d = 1\n", index)
			}
			for b.Loop() {
				if _, err := toml.Parse(source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
