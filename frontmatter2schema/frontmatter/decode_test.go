package frontmatter_test

import (
	"log/slog"
	"net/netip"
	"reflect"
	"testing"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

type commonFields struct{ Title string }

type decodeTarget struct {
	commonFields
	Version  string `json:"version,omitempty"`
	Hint     string `json:"hint"              yaml:"argument-hint"`
	Ignored  string `yaml:"-"`
	Date     time.Time
	Timeout  time.Duration
	Draft    *bool
	Weight   int8
	Count    uint
	Ratio    float64
	Tags     []string
	Pair     [2]int
	Years    map[int]string
	Authors  []struct{ Name string }
	Address  netip.Addr
	Level    slog.Level
	Anything any
}

func decodeYAML(t *testing.T, yaml string, target any) error {
	t.Helper()
	value, err := frontmatter.Parse(wrapInMarkers(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return value.Decode(target)
}

func TestDecodeFillsStruct(t *testing.T) {
	for _, testCase := range []struct {
		name, yaml string
		expected   decodeTarget
	}{
		{"scalars as written", "version: 1.10\ntitle: True", decodeTarget{Version: "1.10", commonFields: commonFields{"True"}}},
		{"tags", "hint: a\nargument-hint: b\nignored: c\n'-': d", decodeTarget{Hint: "b"}},
		{"exact case first", "VERSION: a\nversion: b", decodeTarget{Version: "b"}},
		{"date", "date: 2030-01-02", decodeTarget{Date: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC)}},
		{"date and time", "date: 2030-01-02 03:04:05.5", decodeTarget{Date: time.Date(2030, 1, 2, 3, 4, 5, 5e8, time.UTC)}},
		{"duration", "timeout: 1m30s", decodeTarget{Timeout: 90 * time.Second}},
		{"pointer", "draft: false", decodeTarget{Draft: new(false)}},
		{"null", "draft:\ntags: ~", decodeTarget{}},
		{"numbers", "weight: -0x10\ncount: 1e3\nratio: .5", decodeTarget{Weight: -16, Count: 1000, Ratio: 0.5}},
		{"list of one", "tags: go", decodeTarget{Tags: []string{"go"}}},
		{"collections", "pair: [1, 2]\nyears: {2030: a}", decodeTarget{Pair: [2]int{1, 2}, Years: map[int]string{2030: "a"}}},
		{"unmarshalers", "address: '::1'\nlevel: warn", decodeTarget{Address: netip.IPv6Loopback(), Level: slog.LevelWarn}},
		{"interface", "anything: [a]", decodeTarget{Anything: []any{"a"}}},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			var actual decodeTarget
			err := decodeYAML(t, testCase.yaml, &actual)
			if err != nil || !reflect.DeepEqual(actual, testCase.expected) {
				t.Errorf("Decode of %q = %+v, %v, expected %+v", testCase.yaml, actual, err, testCase.expected)
			}
		})
	}
}

func TestDecodeReportsPosition(t *testing.T) {
	for _, testCase := range []struct{ name, yaml, position, message string }{
		{"nested", "authors:\n  - name: [a]", "3:11", "authors[0].name must be a string, not a list"},
		{"overflow", "weight: 300", "2:9", `range of int8, not "300"`},
		{"fraction", "count: 1.5", "2:8", "must be an integer"},
		{"boolean", "draft: yes", "2:8", "must be a boolean"},
		{"date", "date: 2030-02-30", "2:7", "must be a date"},
		{"array length", "pair: [1]", "2:7", "must have 2 items"},
		{"map key", "years: {a: b}", "2:9", "the key years.a must be an integer"},
		{"unmarshaler", "address: x", "2:10", "address is invalid"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			err := decodeYAML(t, testCase.yaml, new(decodeTarget))
			assertDiagnostic(t, testCase.yaml, err, testCase.position, testCase.message)
		})
	}
}

func TestDecodeRequiresPointer(t *testing.T) {
	if err := decodeYAML(t, "title: a", decodeTarget{}); err == nil {
		t.Error("Decode into a struct value succeeded, expected an error")
	}
}
