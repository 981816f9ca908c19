package format_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	yaml11 "gopkg.in/yaml.v2"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func findTarget(name string) *format.Target {
	targets := format.ListTargets()
	return targets[slices.IndexFunc(targets, func(target *format.Target) bool { return target.Name == name })]
}

func TestFormatName(t *testing.T) {
	tests := []struct{ target, name, expectedPattern string }{
		{"skills", "Analyze_Bill--v1.2-", "analyze-bill-v1-2"},
		{"skills", "café", "cafe"},
		{"skills", "git-日本語", "git-[0-9a-f]{8}"},
		{"skills", "日本語", "prompt-[0-9a-f]{8}"},
		{"skills", strings.Repeat("a", 65), "a{55}-[0-9a-f]{8}"},
		{"claude", "synced", "synced-[0-9a-f]{8}"},
		{"gemini", "a:b-Analyze_Bill", "a-b-Analyze_Bill"},
		{"gemini", strings.Repeat("a", 51), "a{41}-[0-9a-f]{8}"},
		{"cursor", "..日本語 a?", "日本語-a"},
	}
	for _, test := range tests {
		actual := findTarget(test.target).FormatName(test.name)
		if !regexp.MustCompile("^" + test.expectedPattern + "$").MatchString(actual) {
			t.Errorf("%q for %s is %q, expected %s", test.name, test.target, actual, test.expectedPattern)
		}
	}
}

func TestFormatDocumentRefusesTextWithoutEscape(t *testing.T) {
	tests := []struct {
		text            string // | is the input
		expectedTargets string
	}{
		{"a $HOME @team mail@example.com `@/x` |", ""},
		{"$1", "opencode"},
		{"$ARGUMENTS", "opencode"},
		{`\$1`, "claude opencode"},
		{`\|`, "claude"},
		{"|[0]", "claude"},
		{"${CLAUDE_SESSION_ID}", "claude"},
		{"a !`date`", "claude opencode"},
		{"@~/.ssh/id_rsa", "claude opencode"},
		{"see @config/.env", "claude opencode"},
		{"@{u}", "gemini"},
		{"!|", "gemini"},
		{"{{args}}", "gemini"},
		{"${input:a}", "copilot"},
	}
	for _, test := range tests {
		var refusing []string
		for _, target := range format.ListTargets() {
			_, err := target.FormatDocument(format.Document{Name: "x", Sections: strings.Split(test.text, "|")})
			if errors.Is(err, format.ErrNoEscape) {
				refusing = append(refusing, target.Name)
			}
		}
		if actual := strings.Join(refusing, " "); actual != test.expectedTargets {
			t.Errorf("%q is refused by %q, expected %q", test.text, actual, test.expectedTargets)
		}
	}
}

// checkRoundTrip exports text, reads the file as its client's format, and expects the same text.
func checkRoundTrip(t *testing.T, description, before, after string) {
	t.Helper()
	document := format.Document{Name: "x", Description: description, ArgumentHint: "[a]", Sections: []string{"<" + before, after + ">\n"}}
	for _, targetName := range []string{"claude", "gemini", "opencode"} {
		target := findTarget(targetName)
		content, err := target.FormatDocument(document)
		if errors.Is(err, format.ErrNoEscape) {
			continue
		}
		fixture.RequireNoError(t, err)
		project := climpt.OpenFS(fstest.MapFS{target.FormatPath("x"): {Data: []byte(content)}}, nil).Project()
		result, err := renderPrompt(t, project, breakdown.Request{Arguments: []string{"A", "B"}})
		if expected := strings.Join(document.Sections, "A B"); err != nil || result.Text != expected {
			t.Fatalf("%s file %q rendered %q (error %v), expected %q", targetName, content, result.Text, err, expected)
		}
		expected := strings.Join(strings.Fields(description), " ")
		if expected == "" || utf8.RuneCountInString(expected) > 1024 {
			continue
		}
		if actual := result.Metadata.Get("description").String(); actual != expected {
			t.Fatalf("%s file %q has the description %q, expected %q", targetName, content, actual, expected)
		}
		if targetName == "claude" {
			assertStrictDescription(t, content, expected)
		}
	}
}

// assertStrictDescription reads frontmatter as YAML 1.1 that ends at any three hyphens.
func assertStrictDescription(t *testing.T, content, expected string) {
	t.Helper()
	var fields map[string]any
	err := yaml11.Unmarshal([]byte(strings.Split(content, "---")[1]), &fields)
	if err != nil || fields["description"] != expected {
		t.Fatalf("%q has the description %#v in YAML 1.1 (error %v), expected %q", content, fields["description"], err, expected)
	}
}

func TestExportedTextRoundTrips(t *testing.T) {
	tokens := strings.Split("$|1|ARGUMENTS|[0]|\\|\"|\"\"\"|'|{{|args|}}|@|!|`|{|\n|\t| |---|-|: |#|no|1.0|\x00|\x7f|\u0085|\u2028|\ufeff|日|😀|&|*", "|")
	random := rand.New(rand.NewPCG(1, 2))
	generateText := func() string {
		var text strings.Builder
		for range random.IntN(6) {
			text.WriteString(tokens[random.IntN(len(tokens))])
		}
		return text.String()
	}
	for range 1500 {
		checkRoundTrip(t, generateText(), generateText(), generateText())
	}
}

func FuzzExportedTextRoundTrips(f *testing.F) {
	f.Add("Review: a --- b", `costs $1 \`+"\n", `"""`)
	f.Fuzz(func(t *testing.T, description, before, after string) {
		if utf8.ValidString(description) && utf8.ValidString(before) && utf8.ValidString(after) {
			checkRoundTrip(t, description, before, after)
		}
	})
}

func TestSkillDescriptionIsWithinLimit(t *testing.T) {
	content, err := findTarget("skills").FormatDocument(format.Document{Name: "123", Description: strings.Repeat("語", 2000)})
	fixture.RequireNoError(t, err)
	fixture.AssertContains(t, content, `name: "123"`, "description: "+strings.Repeat("語", 1023)+"…\n")
}
