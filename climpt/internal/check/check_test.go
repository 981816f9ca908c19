package check

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	promptsDirectory = ".agent/climpt/prompts/"
	defaultPath      = promptsDirectory + "a/b/c/f_default.md"
	registryPath     = ".agent/climpt/registry.json"
	nameKeys         = "c1: a\nc2: b\nc3: c\n"
)

type checkCase struct {
	name    string
	files   fixture.Files
	options Options
	// expected has a substring of each diagnostic, in order.
	expected []string
}

func formatPrompt(yaml, body string) string {
	return "---\n" + yaml + "\n---\n" + body
}

func newPromptFiles(yaml, body string) fixture.Files {
	return fixture.Files{defaultPath: formatPrompt(yaml, body)}
}

func runCheck(t testing.TB, root string, options Options) frontmatter.Diagnostics {
	t.Helper()
	diagnostics, err := Run(t.Context(), climpt.Open(root, nil), options)
	fixture.RequireNoError(t, err)
	return diagnostics
}

func runCases(t *testing.T, cases []checkCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			actual := runCheck(t, fixture.CreateProject(t, test.files), test.options)
			matches := len(actual) == len(test.expected)
			for index := 0; matches && index < len(actual); index++ {
				matches = strings.Contains(actual[index].String(), test.expected[index])
			}
			if !matches {
				t.Errorf("check %q:\n%v\nexpected:\n%s", test.files, actual, strings.Join(test.expected, "\n"))
			}
		})
	}
}

func TestDeclarations(t *testing.T) {
	runCases(t, []checkCase{
		{name: "a plain prompt needs no frontmatter", files: fixture.Files{defaultPath: "{uv-a} {input_text}", promptsDirectory + "a/b/c/f_other.md": "x"}},
		{name: "input needs no option outside a registry", files: newPromptFiles("description: D", "{input_text} {destination_path}")},
		{name: "declared input needs no placeholder", files: newPromptFiles(nameKeys+"options: {stdin: true, file: true}", "x")},
		{name: "a code span documents a placeholder", files: newPromptFiles("description: D", "`{uv-a}` `{include:absent.md}`")},
		{name: "a default declares a variable", files: newPromptFiles("defaults: {a: b, input_text: ''}", "{uv-a}")},
		{
			name:     "a registered prompt declares its input",
			files:    newPromptFiles(nameKeys, "{input_text}"),
			expected: []string{":7:1: warning: {input_text} is used but not declared: set options.stdin"},
		},
		{
			name:     "misspelled variable",
			files:    newPromptFiles("template: handlebars\ninput: {schema: {focus: string}}", "{{#if fokus}}{{input-text}}{{/if}}"),
			expected: []string{`:3:18: warning: the variable "focus" is declared, but the body has no {{focus}}`, ":5:7: warning: {{fokus}} is used but not declared: did you mean {{focus}}?", "did you mean {{input_text}}?"},
		},
		{name: "a name in a loop may be a property", files: newPromptFiles("template: handlebars\ninput: {schema: {list(array): any}}", "{{#each list}}{{id}}{{/each}}")},
		{name: "the root context uses every variable", files: newPromptFiles("template: handlebars\ninput: {schema: {a: string}}", "{{json this}}")},
		{
			name:     "schema errors",
			files:    newPromptFiles("input: {schema: {properties: {a: {minimum: 1, type: Person}}}}", "{uv-a}"),
			expected: []string{`warning: the JSON Schema keyword "minimum"`, `warning: unknown type "Person"`},
		},
		{
			name:     "types that blocks misread",
			files:    newPromptFiles("template: handlebars\nuv: {list: L}\ndefaults: {flag: false}", "{{#if flag}}{{#each list}}{{/each}}{{/if}}"),
			expected: []string{"declare list(array) in input.schema", "declare flag: boolean in input.schema"},
		},
		{name: "syntax error", files: newPromptFiles("template: handlebars", "\n{{#if a}}"), expected: []string{":5:1: unclosed block"}},
		{
			name:  "an invalid variant hides no declaration",
			files: fixture.Files{defaultPath: "---\nuv: [\n", promptsDirectory + "a/b/c/f_other.md": "{uv-a}"}, expected: []string{"f_default.md:1:1: frontmatter is not closed"},
		},
	})
}

func TestBody(t *testing.T) {
	const handlebars = "template: handlebars\ndefaults: {a: b}"
	runCases(t, []checkCase{
		{name: "Handlebars without opting in", files: fixture.Files{defaultPath: "`{{#if a}}`\n x {{~#each a}} {{#if b}}"}, expected: []string{":2:4: warning: Handlebars blocks are printed as text"}},
		{name: "Handlebars in a code block", files: fixture.Files{defaultPath: "```\n{{#if a}}\n```\n${{ secrets.TOKEN }} {{#iffy}}"}},
		{
			name:     "placeholder in an include path",
			files:    fixture.Files{defaultPath: "{include:{uv-a}.md}\n{include:x/${uv-a}}\n{include:x/{other}}"},
			expected: []string{":1:1: warning: an include path cannot contain a placeholder", ":2:1: warning: an include path"},
		},
		{
			name:     "similar to a placeholder",
			files:    fixture.Files{defaultPath: "{inputText} {input_files} {input_file} {input} {UV_言語}"},
			expected: []string{"did you mean {input_text}?", `{input_files} is printed as text: it needs "template: handlebars"`, "did you mean {uv-言語}?"},
		},
		{
			name:     "placeholders in Handlebars",
			files:    newPromptFiles(handlebars, "{{#if a}}{uv-a}{{else if a}}{{input_text}}{{else}}{include:a.md}{{/if}} {{! {uv-a} }} \\{{input_text}}"),
			expected: []string{"{uv-a} is printed as text in a Handlebars template: write {{a}}", `write {{> "a.md"}}`},
		},
		{
			name:     "a shared include is reported once",
			files:    fixture.Files{defaultPath: "{include:/x.md}", promptsDirectory + "a/b/d/f_default.md": "{include:/x.md}", ".agent/climpt/x.md": "[a](y.md) [b](x.md)"},
			expected: []string{".agent/climpt/x.md:1:1: warning: the link destination y.md does not exist"},
		},
	})
}

func TestWarningsOfOneBodyAreBounded(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{defaultPath: strings.Repeat("{uv_a} [a](b.md)\n\n", 10_000)})
	if actual := len(runCheck(t, root, Options{})); actual != maxWarningCount {
		t.Errorf("got %d diagnostics, expected %d", actual, maxWarningCount)
	}
}

func TestFrontmatter(t *testing.T) {
	runCases(t, []checkCase{
		{
			name:     "truncated values",
			files:    newPromptFiles("title: #1 choice\ndescription: Fix\n  issue #12 now", ""),
			expected: []string{`:2:1: warning: the title ends before "#1 choice"`, `:3:1: warning: the description ends before "#12 now"`},
		},
		{name: "whole values", files: newPromptFiles("title: 'a #1' # comment\ndescription: C#\n# comment\nusage: a # comment", "")},
		{name: "block scalar", files: newPromptFiles("description: > # comment\n  a #1", "")},
		{name: "recovered value", files: newPromptFiles(nameKeys+"description: Review: bugs", ""), expected: []string{"f_default.md:5:"}},
		{
			name:     "misspelled keys",
			files:    newPromptFiles("Title: T\nTemplate: handlebars\ninput: {defaults: {}}\noptions: {stdn: true}", ""),
			expected: []string{"did you mean template?", "did you mean default?", "did you mean stdin?"},
		},
		{name: "YAML 1.1", files: newPromptFiles("on: '012'\nversion: '1.0'\ndate: 2027-01-01", ""), expected: []string{":2:1: warning: on is a string here, but true"}},
	})
}

func TestSettings(t *testing.T) {
	runCases(t, []checkCase{
		{
			name:     "misspelled keys",
			files:    fixture.Files{".agent/climpt/config/a-user.yml": "workingDir: x\nparams: {two: {layerType: {patern: x}}}\nvariables: {option: 1}\nlogging: true"},
			expected: []string{`:1:1: warning: the key "workingDir" has no effect: did you mean working_dir?`, "did you mean pattern?"},
		},
		{name: "invalid list of agents", files: fixture.Files{".agent/climpt/config/registry_config.json": "{}"}, expected: []string{`registry_config.json:1:1: "registries" must map`}},
	})
}

func TestLibrary(t *testing.T) {
	otherAgent := fixture.Files{defaultPath: "x", ".agent/ops/prompts/a/b/c/f_default.md": "{include:absent.md}"}
	runCases(t, []checkCase{
		{name: "every agent", files: otherAgent, expected: []string{".agent/ops/prompts/a/b/c/f_default.md:1:1: cannot include"}},
		{name: "one agent", files: otherAgent, options: Options{Agent: "climpt"}},
		{
			name: "equal descriptions",
			files: fixture.Files{
				defaultPath:                             formatPrompt("description: Same", ""),
				promptsDirectory + "a/b/c/f_other.md":   formatPrompt("description: Same", ""),
				promptsDirectory + "a/b/d/f_default.md": formatPrompt("description: same", ""),
			},
			expected: []string{`a/b/d/f_default.md:2:14: warning: command "a b c" has the same description`},
		},
		{
			name:     "equal MCP prompt names",
			files:    fixture.Files{promptsDirectory + "a/b_c/d/f_default.md": "x", promptsDirectory + "a/b/c_d/f_default.md": "y"},
			expected: []string{`a/b_c/d/f_default.md:1:1: warning: commands "a b c_d" and "a b_c d" have the same MCP prompt name`},
		},
		{
			name:     "a package that is not installed",
			files:    fixture.Files{".agent/climpt/climpt.yml": "packages:\n  team: {git: 'https://git.example.com/a'}\n"},
			expected: []string{"climpt install"},
		},
		{
			name: "only the errors of a package",
			files: fixture.Files{
				".agent/climpt/climpt.yml":          "packages:\n  team: {path: vendor}\n",
				"vendor/prompts/a/b/c/f_default.md": "{uv_a}",
				"vendor/prompts/a/b/d/f_default.md": "{include:absent.md}",
			},
			expected: []string{"a/b/d/f_default.md:1:1: cannot include"},
		},
	})
}

func TestRegistry(t *testing.T) {
	const stale = "registry.json: is out of date"
	runCases(t, []checkCase{
		{name: "incomplete names without a registry", files: newPromptFiles("c2: b", "")},
		{name: "incomplete names", files: fixture.Files{defaultPath: formatPrompt("c2: b\nc3: c", ""), registryPath: "{}"}, expected: []string{"c1"}},
		{
			name:     "no names",
			files:    fixture.Files{defaultPath: "x", registryPath: "{}"}.Add("a b d", "D", "x"),
			expected: []string{`warning: has no c1, c2 and c3 in its frontmatter, so registry.json omits "a b c"`, stale},
		},
		{
			name:     "steps need no names",
			files:    fixture.Files{defaultPath: formatPrompt("stepId: x", "{uv-a}"), promptsDirectory + "a/b/d/f_default.md": "x", registryPath: "{}"}.Add("x w z", "D", "x"),
			expected: []string{stale},
		},
		{
			name: "settings select another file",
			files: fixture.Files{
				defaultPath:                            formatPrompt(nameKeys, ""),
				".agent/climpt/other/b/c/f_default.md": "x",
				".agent/climpt/config/a-app.yml":       "app_prompt: {base_dir: other}",
			},
			expected: []string{`command "a b c" resolves to .agent/climpt/other/b/c/f_default.md, not to this file`},
		},
		{
			name:  "settings give a directory another name",
			files: fixture.Files{promptsDirectory + "z/b/c/f_default.md": formatPrompt(nameKeys+"description: D", ""), ".agent/climpt/config/a-app.yml": "app_prompt: {base_dir: prompts/z}"},
		},
		{name: "names in a file that is no prompt", files: fixture.Files{promptsDirectory + "a/b/c/notes.md": formatPrompt(nameKeys, "")}, expected: []string{"does not resolve to this file"}},
	})
}

func TestOtherFormats(t *testing.T) {
	all := Options{AllFormats: true}
	newSkill := func(directory, yaml string) fixture.Files {
		return fixture.Files{".agents/skills/" + directory + "/SKILL.md": formatPrompt(yaml, "{uv_a} {{#if a}}")}
	}
	runCases(t, []checkCase{
		{name: "skipped by default", files: newSkill("Bad_Name", "name: [")},
		{name: "valid skill", files: newSkill("日本語-2", "name: 日本語-2\ndescription: D\nlicense: MIT\nmetadata: {version: 1}"), options: all},
		{name: "required fields", files: newSkill("a", "license: MIT"), options: all, expected: []string{":1:1: the skill's description is required", ":1:1: the skill's name is required"}},
		{name: "characters", files: newSkill("Bad_Name", "name: Bad_Name\ndescription: D"), options: all, expected: []string{":2:7: the skill's name must have only lowercase"}},
		{name: "hyphens", files: newSkill("a--b", "name: a--b\ndescription: D"), options: all, expected: []string{"doubled hyphen"}},
		{name: "directory", files: newSkill("a", "name: b\ndescription: D"), options: all, expected: []string{"must equal that of its directory"}},
		{
			name:     "lengths",
			files:    newSkill("a", "name: "+strings.Repeat("a", 65)+"\ndescription: "+strings.Repeat("é", 1025)+"\ncompatibility: "+strings.Repeat("a", 501)),
			options:  all,
			expected: []string{"at most 64 characters", "has 1025 characters", "at most 500 characters"},
		},
		{
			name:     "optional fields",
			files:    newSkill("a", "name: a\ndescription: D\nargument-hint: x\nallowed-tools: [Read]\nmetadata: {a: [b]}"),
			options:  all,
			expected: []string{`warning: the key "argument-hint" is not in`, `warning: the key "allowed-tools" must be a string`, "must map strings to strings"},
		},
		{name: "recovered YAML", files: fixture.Files{".claude/commands/a.md": formatPrompt("argument-hint: [a] [b]", "$0")}, options: all, expected: []string{"a.md:2:20: warning: "}},
		{
			name: ".prompt files are always checked",
			files: fixture.Files{
				"prompts/a.prompt":     "{{> part}}",
				"prompts/_part.prompt": "{{name}}",
				"prompts/b.prompt":     "{{#if a}}",
			},
			expected: []string{"_part.prompt:1:3: warning: {{name}} is used but not declared: add it under input.schema (included by prompts/a.prompt)", "b.prompt:1:1: unclosed block"},
		},
	})
}

func BenchmarkRun(b *testing.B) {
	files, _, _ := fixture.GenerateLibrary(10_000, false)
	root := fixture.CreateProject(b, files)
	b.ReportAllocs()
	for b.Loop() {
		fixture.RequireNoError(b, runCheck(b, root, Options{}).Err())
	}
}

// BenchmarkMarkup shows a constant throughput if time is linear in a file's size.
func BenchmarkMarkup(b *testing.B) {
	for name, unit := range map[string]string{"openers": "[a](", "markup": "*a* [b](f_default.md) `c` {d}\n", "braces": "{input_{"} {
		for sizeName, size := range map[string]int{"160KB": 160 << 10, "20MB": 20 << 20} {
			b.Run(name+"/"+sizeName, func(b *testing.B) {
				root := fixture.CreateProject(b, fixture.Files{defaultPath: strings.Repeat(unit, size/len(unit))})
				b.SetBytes(int64(size))
				b.ReportAllocs()
				for b.Loop() {
					fixture.RequireNoError(b, runCheck(b, root, Options{}).Err())
				}
			})
		}
	}
}
