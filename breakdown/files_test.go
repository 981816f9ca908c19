package breakdown_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/climpt-go/climpt/breakdown"
)

func TestPromptFilesAsPeopleSaveThem(t *testing.T) {
	runRenderCases(t, []renderCase{
		{name: "thematic break", files: files{promptPath: "---\n\nNever push.\n\n---\nGo."}, expected: "---\n\nNever push.\n\n---\nGo.\n"},
		{name: "comment before the frontmatter", files: files{promptPath: "<!-- MIT -->\n---\ndefaults: {x: 1}\n---\n{uv-x}"}, expected: "1\n"},
		{name: "invalid one-line value", files: files{promptPath: "---\ntitle: Fix: it\ndefaults: {x: 1}\n---\n{uv-x}"}, expected: "1\n"},
		{name: "frontmatter closed by dots", files: files{promptPath: "---\na: 1\n...\nNever push.\n\n---\nGo."}, expectedKind: breakdown.ErrTemplate, expectedError: "f_default.md:3:1"},
		{name: "unclosed frontmatter", files: files{promptPath: "---\na: 1\n\nGo."}, expectedKind: breakdown.ErrTemplate, expectedError: "f_default.md:1:1"},
		{name: "legacy encoding", files: files{promptPath: "ok\ncaf\xe9"}, expectedKind: breakdown.ErrTemplate, expectedError: "f_default.md:2:4"},
		{name: "upper-case extension", files: files{commandDirectory + "f_default.MD": "x"}, expected: "x\n"},
		{name: "long extension", files: files{commandDirectory + "f_default.markdown": "x"}, expected: "x\n"},
		{name: ".md precedes another extension", files: files{commandDirectory + "f_default.markdown": "x", promptPath: "y"}, expected: "y\n"},
		{name: "the key template with another meaning", files: files{promptPath: "---\ntemplate: report\n---\n{{x}}"}, expected: "{{x}}\n"},
		{name: "misspelled syntax", files: files{promptPath: "---\ntemplate: handlebar\n---\n{{x}}"}, expectedKind: breakdown.ErrTemplate, expectedError: ":2:11: unknown template syntax"},
		{
			name:     "decomposed directory names",
			files:    files{".agent/climpt/prompts/e\u0301/か\u3099/e\u0301/f_e\u0301.md": "{uv-x}", ".agent/climpt/config/e\u0301-app.yml": "variables: {x: 1}"},
			request:  breakdown.Request{Name: breakdown.Name{Profile: "é", Action: "が", Target: "e\u0301"}, Edition: "é"},
			expected: "1\n",
		},
	})
}

func TestEncodingsGiveTheSameResult(t *testing.T) {
	encodeUTF16 := func(endianness unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(endianness, unicode.UseBOM).NewEncoder().String(text)
			requireNoError(t, err)
			return encoded
		}
	}
	var testCases []renderCase
	for name, encode := range map[string]func(string) string{
		"BOM":      func(text string) string { return "\ufeff" + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE": encodeUTF16(unicode.LittleEndian),
		"UTF-16BE": encodeUTF16(unicode.BigEndian),
	} {
		testCases = append(testCases, renderCase{name: name, expected: "日本語 مرحبا é\n", files: files{
			appSettingsPath:                     encode("app_prompt:\n  base_dir: 共有\nvariables:\n  b: مرحبا\n"),
			".agent/climpt/共有/b/c/f_default.md": encode("---\ndefaults:\n  a: 日本語\n---\n\n{uv-a} {uv-b} {include:x.md}"),
			".agent/climpt/共有/b/c/x.md":         encode("---\ntitle: x\n---\né\n"),
		}})
	}
	runRenderCases(t, testCases)
}

func TestSettings(t *testing.T) {
	const rule = "params:\n  two:\n    %s:\n      pattern: %s\n"
	runRenderCases(t, []renderCase{
		{name: "keys merge", files: files{"x/y/b/c/f_default.md": "moved", appSettingsPath: "working_dir: z\napp_prompt: {base_dir: y}\nunknown: 1", userSettingsPath: "working_dir: x\napp_prompt:"}, expected: "moved\n"},
		{name: "backslashes", files: files{"x/y/b/c/f_default.md": "moved", appSettingsPath: `app_prompt: {base_dir: ..\..\x\y}`}, expected: "moved\n"},
		{name: "home directory", files: files{"../home/y/b/c/f_default.md": "moved", appSettingsPath: "app_prompt: {base_dir: ~/y}"}, expected: "moved\n"},
		{
			name:     "agent directory that the list of agents moves",
			files:    files{"ai/prompts/a/b/c/f_default.md": "moved", breakdown.AgentListPath: `{"registries": {"climpt": "ai/registry.json"}}`},
			expected: "moved\n",
		},
		{name: "invalid YAML", files: files{promptPath: "", appSettingsPath: "a: [\n"}, expectedKind: breakdown.ErrSettings, expectedError: "a-app.yml:1:4"},
		{name: "wrong type", files: files{promptPath: "", userSettingsPath: "app_prompt: here"}, expectedKind: breakdown.ErrSettings, expectedError: "a-user.yml:1:13: app_prompt must be a mapping"},
		{name: "invalid pattern", files: files{promptPath: "", appSettingsPath: fmt.Sprintf(rule, "layerType", "(")}, expectedKind: breakdown.ErrSettings, expectedError: "layerType.pattern"},
		{
			name:          "pattern refuses a word",
			files:         files{promptPath: "", appSettingsPath: fmt.Sprintf(rule, "layerType", "^(?!c)"), userSettingsPath: fmt.Sprintf(rule, "directiveType", "b")},
			expectedKind:  breakdown.ErrRefused,
			expectedError: `a-app.yml:4:16: target "c"`,
		},
	})
}

func TestIncludes(t *testing.T) {
	exponential := files{promptPath: "{include:/0}", ".agent/climpt/40": "x"}
	for level := range 40 {
		exponential[fmt.Sprint(".agent/climpt/", level)] = fmt.Sprintf("{include:%d}{include:%[1]d}", level+1)
	}
	const handlebars = "---\ntemplate: handlebars\n---\n"
	runRenderCases(t, []renderCase{
		{
			name:     "nested",
			files:    files{promptPath: "<{include:../x.md}>", commandDirectory + "../x.md": "---\na: 1\n---\n{include:/y.md}!\r\n", ".agent/climpt/y.md": "{uv-x}\n"},
			options:  []string{"--uv-x=yes"},
			expected: "<yes!>\n",
		},
		{name: "YAML keeps its first document", files: files{promptPath: "{include:x.yml}", commandDirectory + "x.yml": "---\na: 1\n---\nb: 2\n"}, expected: "---\na: 1\n---\nb: 2\n"},
		{name: "missing", files: files{promptPath: "\n\n é {include:lost.md}"}, expectedKind: breakdown.ErrTemplate, expectedError: "f_default.md:3:4"},
		{name: "cycle", files: files{promptPath: "{include:/x.md}", ".agent/climpt/x.md": "{include:x.md}"}, expectedKind: breakdown.ErrTemplate, expectedError: "cycle"},
		{name: "exponential expansion", files: exponential, expectedKind: breakdown.ErrTemplate, expectedError: "256 MiB"},
		{name: "nearest partial", files: files{promptPath: handlebars + "{{> p}}", "_p.prompt": "far", ".agent/climpt/prompts/_p.prompt": "near"}, expected: "near\n"},
		{name: "partial above the project", files: files{promptPath: handlebars + "{{> p}}", "../_p.prompt": "outside"}, expectedKind: breakdown.ErrTemplate, expectedError: "_p.prompt"},
		{name: "syntax error in a partial", files: files{promptPath: handlebars + "{{> p}}", "_p.prompt": "\n{{#if x}}"}, expectedKind: breakdown.ErrTemplate, expectedError: "_p.prompt:2:1"},
	})
}

func TestIncludesOfMarkdownDialectsAndDirectories(t *testing.T) {
	const page = "---\ntitle: Hidden\n---\nbody"
	runRenderCases(t, []renderCase{
		{name: "MDX and Cursor rules", files: files{promptPath: "{include:a.mdx} {include:b.mdc}", commandDirectory + "a.mdx": page, commandDirectory + "b.mdc": page}, expected: "body body\n"},
		{name: "directory in a code span", files: files{promptPath: "`{include:/}` `{include:../}`"}, expected: "`{include:/}` `{include:../}`\n"},
	})
}
