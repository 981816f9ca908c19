package breakdown_test

import (
	"testing"

	"github.com/climpt-go/climpt/breakdown"
)

func TestMissingValues(t *testing.T) {
	runRenderCases(t, []renderCase{
		{
			name:          "every missing variable is named, with its description",
			files:         files{promptPath: "---\nuv:\n  - focus: The topic\n---\n{uv-focus} {uv-team}"},
			expectedKind:  breakdown.ErrUnfilled,
			expectedError: "f_default.md:5:1: no value for --uv-focus, --uv-team\n  --uv-focus: The topic",
		},
		{
			name:          "variable of an include",
			files:         files{promptPath: "{include:x.md}", commandDirectory + "x.md": "\n\n {uv-team}"},
			expectedKind:  breakdown.ErrUnfilled,
			expectedError: "x.md:3:2: no value for --uv-team",
		},
		{name: "input", files: files{promptPath: "{input_text}"}, stdin: " \n", expectedKind: breakdown.ErrUnfilled, expectedError: `defaults: {input_text: ""}`},
		{name: "empty input file", files: files{promptPath: "{input_text}", "a.txt": "\n"}, options: []string{"-f=a.txt"}, expectedKind: breakdown.ErrUnfilled, expectedError: "-f gave no text"},
		{name: "optional input", files: files{promptPath: "---\ndefaults: {input_text: \"\"}\n---\n[{input_text}]"}, expected: "[]\n"},
		{name: "paths are optional", files: files{promptPath: "{input_text_file} {destination_path}"}, expected: "(none) (none)\n"},
		{name: "a declared variable that is unused needs no value", files: files{promptPath: "---\nuv:\n  - team: Owner\n---\nx"}, expected: "x\n"},
		{name: "code span documents a variable", files: files{promptPath: "`{uv-x}` `{include:PATH}`"}, expected: "`{uv-x}` `{include:PATH}`\n"},
		{name: "code span takes a supplied value", files: files{promptPath: "`{uv-x}`"}, options: []string{"--uv-x=1"}, expected: "`1`\n"},
		{name: "code span of a declared variable", files: files{promptPath: "---\nuv: [{x: X}]\n---\n`{uv-x}`"}, expectedKind: breakdown.ErrUnfilled, expectedError: "--uv-x"},
		{name: "Handlebars paths are missing, not (none)", files: files{promptPath: "---\ntemplate: handlebars\n---\n{{destination_path}}"}, expectedKind: breakdown.ErrUnfilled, expectedError: "-o PATH"},
		{name: "Handlebars condition on a missing value", files: files{promptPath: "---\ntemplate: handlebars\n---\na{{#if x}}{{x}}{{/if}}{{#if input_text}}b{{/if}}"}, expected: "a\n"},
		{
			name:          "required variable in a condition",
			files:         files{promptPath: "---\ntemplate: handlebars\ninput: {schema: {x: boolean}}\n---\na{{#if x}}b{{/if}}"},
			expectedKind:  breakdown.ErrUnfilled,
			expectedError: "--uv-x: (boolean)",
		},
	})
}

func TestUnknownVariables(t *testing.T) {
	withDefault := files{promptPath: "---\ndefaults: {lang: ja}\n---\n{uv-lang}"}
	runRenderCases(t, []renderCase{
		{name: "extension of a defaulted name", files: withDefault, options: []string{"--uv-language=de"}, expectedKind: breakdown.ErrInput, expectedError: "did you mean --uv-lang"},
		{name: "prefix of a defaulted name", files: withDefault, options: []string{"--uv-l=de"}, expectedKind: breakdown.ErrInput, expectedError: "--uv-l:"},
		{name: "two edits from a defaulted name", files: withDefault, options: []string{"--uv-lnog=de"}, expectedKind: breakdown.ErrInput, expectedError: "--uv-lnog"},
		{name: "similar name whose variable is supplied", files: withDefault, options: []string{"--uv-lang=de", "--uv-language=x"}, expected: "de\n", expectedWarning: "--uv-language"},
		{
			name:            "name similar to a variable that has no default",
			files:           files{promptPath: "---\nuv: [{lang: Language}]\n---\nx"},
			options:         []string{"--uv-language=de"},
			expected:        "x\n",
			expectedWarning: "--uv-language is not used: did you mean --uv-lang?",
		},
		{name: "decomposed name in the template", files: files{promptPath: "{uv-cafe\u0301}"}, options: []string{"--uv-caf\u00e9=1"}, expected: "1\n"},
		{name: "decomposed name in a values file", files: files{promptPath: "{uv-caf\u00e9}", "v.yml": "cafe\u0301: 1"}, options: []string{"--vars=v.yml"}, expected: "1\n"},
		{name: "unrelated name", files: withDefault, options: []string{"--uv-other=1"}, expected: "ja\n", expectedWarning: "--uv-other is not used"},
		{name: "strict", files: withDefault, options: []string{"--uv-other=1", "--strict"}, expectedKind: breakdown.ErrStrict, expectedError: "--uv-other"},
		{name: "typed values never warn", files: withDefault, request: breakdown.Request{Values: map[string]any{"language": 1}}, expected: "ja\n"},
		{name: "profile variables never warn", files: files{promptPath: "x", appSettingsPath: "variables: {team: a}"}, expected: "x\n"},
		{
			name:          "name similar to one that the profile fills",
			files:         files{promptPath: "{uv-team}", appSettingsPath: "variables: {team: a}"},
			options:       []string{"--uv-taem=b"},
			expectedKind:  breakdown.ErrInput,
			expectedError: "--uv-team",
		},
	})
}

func TestVariableValues(t *testing.T) {
	const typedPrompt = "---\ntemplate: handlebars\ninput:\n  schema:\n    size?: integer\n    tags?(array): string\n---\n{{size}}{{#each tags}}<{{this}}>{{/each}}."
	runRenderCases(t, []renderCase{
		{
			name: "precedence",
			files: files{
				promptPath:       "---\ndefaults: {a: d, b: d, c: d, d: d, e: 1.10}\n---\n{uv-a} {uv-b} {uv-c} {uv-d} {uv-e}",
				appSettingsPath:  "variables: {a: app, b: app, c: app, d: app}",
				userSettingsPath: "variables: {a: user, b: user, c: user, d: ''}",
				"values.yml":     "a: file\nb: 2.50\nunused: 1",
			},
			options:  []string{"--uv-a=first", "--uv-a=option", "--vars=values.yml"},
			expected: "option 2.50 user app 1.10\n",
		},
		{name: "names in any script", files: files{promptPath: "{uv-宛先} {uv-café}"}, options: []string{"--uv-宛先=a", "--uv-cafe\u0301=b"}, expected: "a b\n"},
		{name: "repeats fill an array", files: files{promptPath: typedPrompt}, options: []string{"--uv-tags=a,b", "--uv-tags=c", "--uv-size=3"}, expected: "3<a,b><c>.\n"},
		{name: "text of the wrong type", files: files{promptPath: typedPrompt}, options: []string{"--uv-size=x"}, expectedKind: breakdown.ErrInput, expectedError: "integer"},
		{name: "Go values", files: files{promptPath: typedPrompt}, request: breakdown.Request{Values: map[string]any{"size": 2, "tags": []string{"a"}}}, expected: "2<a>.\n"},
		{name: "Go value of the wrong type", files: files{promptPath: typedPrompt}, request: breakdown.Request{Values: map[string]any{"size": 2.5}}, expectedKind: breakdown.ErrInput, expectedError: "size"},
		{name: "values on stdin", files: files{promptPath: typedPrompt}, options: []string{"--vars", "-"}, stdin: "\ufeff" + `{"tags": ["\ud83d\ude00"]}`, expected: "<😀>.\n"},
		{name: "values file with invalid syntax", files: files{promptPath: "x", "v.json": "{\n,}"}, options: []string{"--vars=v.json"}, expectedKind: breakdown.ErrInput, expectedError: "v.json:2:1"},
		{name: "values file that is a list", files: files{promptPath: "x", "v.yml": "- a"}, options: []string{"--vars=v.yml"}, expectedKind: breakdown.ErrInput, expectedError: "expected a map"},
		{name: "values file in a confined request", files: files{promptPath: "x", "v.yml": ""}, request: breakdown.Request{ValuesFile: "v.yml", Confined: true}, expectedKind: breakdown.ErrRefused, expectedError: "--vars"},
		{name: "optional placeholder is empty", files: files{promptPath: "---\ninput:\n  schema:\n    x?: string\n---\n[{uv-x}]"}, expected: "[]\n"},
	})
}

func TestPathVariables(t *testing.T) {
	withPrefix := func(prefix string) files {
		return files{"w/prompts/a/b/c/f_default.md": "{destination_path}", appSettingsPath: "working_dir: w\noptions: {destination: {prefix: '" + prefix + "'}}"}
	}
	runRenderCases(t, []renderCase{
		{name: "no prefix", files: withPrefix(""), options: []string{"-o=./out/"}, expected: "$ROOT/out\n"},
		{name: "home directory", files: withPrefix("x"), options: []string{"-o=~/../project/y"}, expected: "$ROOT/y\n"},
		{name: "directory prefix", files: withPrefix("drafts"), options: []string{"-o=a/b.md"}, expected: "$ROOT/w/drafts/a/b.md\n"},
		{name: "file name prefix", files: withPrefix("drafts/v2_"), options: []string{"-o=b.md"}, expected: "$ROOT/w/drafts/v2_b.md\n"},
		{name: "prefix alone", files: withPrefix("drafts/"), expected: "$ROOT/w/drafts\n"},
		{name: "schema file", files: files{promptPath: "{schema_file}"}, expected: "schema/a/b/c/f_c.json\n"},
		{
			name:     "remote paths are relative",
			files:    files{promptPath: "{base_prompt_dir} {destination_path} {schema_file}", ".agent/climpt/schema/a/b/c/base.schema.md": ""},
			request:  breakdown.Request{Remote: true, Destination: "out.md"},
			expected: ".agent/climpt/prompts/a/b/c out.md .agent/climpt/schema/a/b/c/base.schema.md\n",
		},
	})
}

func TestTextValuesInHandlebars(t *testing.T) {
	const header = "---\ntemplate: handlebars\n---\n"
	runRenderCases(t, []renderCase{
		{
			name:     "an undeclared variable of a loop is a list",
			files:    files{promptPath: header + "{{#each rules}}<{{this}}>{{/each}}{{last}}"},
			options:  []string{"--uv-rules=a", "--uv-rules=b", "--uv-last=c", "--uv-last=d"},
			expected: "<a><b>d\n",
		},
		{name: "a leading underscore", files: files{promptPath: header + "{{_id}}"}, options: []string{"--uv-_id=7"}, expected: "7\n"},
		{
			name:          "an error names stdin",
			files:         files{promptPath: header + "{{a}}"},
			options:       []string{"--vars", "-"},
			stdin:         "[1]",
			expectedKind:  breakdown.ErrInput,
			expectedError: "stdin:1:1: expected a map",
		},
	})
}

func TestInvalidValueIsLocated(t *testing.T) {
	const prompt = "---\ninput: {schema: {count: integer}}\n---\n{uv-count}"
	runRenderCases(t, []renderCase{
		{
			name:          "settings",
			files:         files{promptPath: prompt, appSettingsPath: "variables: {count: 1}", userSettingsPath: "variables:\n  count: many"},
			expectedKind:  breakdown.ErrInput,
			expectedError: userSettingsPath + ":2:10: invalid value for count",
		},
		{
			name:          "values file",
			files:         files{promptPath: prompt, "values.yml": "other: 1\ncount: many"},
			options:       []string{"--vars=values.yml"},
			expectedKind:  breakdown.ErrInput,
			expectedError: "values.yml:2:8: invalid value for count",
		},
	})
}
