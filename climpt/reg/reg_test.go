package reg_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"testing/fstest"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/reg"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const (
	promptPath      = ".agent/climpt/prompts/a/b/c/f_default.md"
	schemaDirectory = ".agent/climpt/frontmatter-to-schema/"
	registryPath    = ".agent/climpt/registry.json"
)

// formatPrompt returns the file of the command "a b c", with extraYAML in its frontmatter.
func formatPrompt(extraYAML string) string {
	return "---\nc1: a\nc2: b\nc3: c\n" + extraYAML + "\n---\nBody\n"
}

func createFS(files fixture.Files) fs.FS {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func generateFromFiles(t *testing.T, files fixture.Files, paths *reg.Paths) (*reg.Result, error) {
	t.Helper()
	generator, err := reg.NewFS(createFS(files), paths)
	fixture.RequireNoError(t, err)
	return generator.Generate(t.Context(), nil)
}

func marshalCommand(t *testing.T, command reg.Command) string {
	t.Helper()
	encoded, err := json.Marshal(command)
	fixture.RequireNoError(t, err)
	return string(encoded)
}

func createSymlink(t *testing.T, target, link string) {
	t.Helper()
	fixture.RequireNoError(t, os.MkdirAll(filepath.Dir(link), 0o777))
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("cannot create a symbolic link: %v", err)
	}
}

func TestGenerateFillsDefaults(t *testing.T) {
	files := fixture.Files{".agent/ops/prompts/x.md": "---\nc1: a\nc2: 検査\nc3: 1.10\ntitle: T\nuv: {lang: L}\n---\n"}
	result, err := generateFromFiles(t, files, &reg.Paths{Base: ".agent/ops"})
	fixture.RequireNoError(t, err)
	const expected = `{"c1":"a","c2":"検査","c3":"1.10","description":"T","usage":"ops-a 検査 1.10",` +
		`"options":{"edition":["default"],"adaptation":["default"],"file":false,"stdin":false,"destination":false},"uv":[{"lang":"L"}]}`
	if actual := marshalCommand(t, result.Commands()[0]); actual != expected {
		t.Errorf("command = %s, expected %s", actual, expected)
	}
}

func TestGenerateListsDeclaredVariables(t *testing.T) {
	for _, testCase := range []struct {
		name, yaml string
		expected   []reg.Variable
	}{
		{"none", "", nil},
		{"input.schema before uv", "uv: [{a: A}]\ninput: {schema: {'b?': 'integer, B'}}", []reg.Variable{{"b", "B"}, {"a", "A"}}},
		{"defaults", "uv: [{a: A}]\ndefaults: {a: 1, b: 2}", []reg.Variable{{"a", "A"}, {"b", ""}}},
		{"built-in variable", "defaults: {input_text: ''}", nil},
		{"invalid declarations", "input: {schema: [a]}\ndefaults: 1", nil},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			result, _ := generateFromFiles(t, fixture.Files{promptPath: formatPrompt(testCase.yaml)}, nil)
			if actual := result.Commands()[0].Variables; len(result.Problems) > 0 || !slices.Equal(actual, testCase.expected) {
				t.Errorf("%q: variables = %v, problems = %v; expected %v and no problem", testCase.yaml, actual, result.Problems, testCase.expected)
			}
		})
	}
}

func TestGenerateReportsErrorsAndKeepsValidCommands(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{
		promptPath:                     formatPrompt(""),
		".agent/climpt/prompts/bad.md": "---\nc1: \"a\\n\"\nc2: b\n---\n",
	})
	generator, err := reg.New(root, nil)
	fixture.RequireNoError(t, err)
	result, err := generator.Generate(t.Context(), nil)
	if err == nil || len(result.Problems) != 2 || result.CountCommands() != 1 {
		t.Fatalf("%d commands, error %v; expected 1 command and 2 errors", result.CountCommands(), err)
	}
	fixture.AssertContains(t, err.Error(), "bad.md:1:1: c3:", "bad.md:2:5: c1:")
	if generator.Write(result) == nil {
		t.Error("Write of a result with errors succeeded, expected an error")
	}
}

func TestGenerateSkipsTOMLAndJSONFrontmatter(t *testing.T) {
	result, err := generateFromFiles(t, fixture.Files{
		"prompts/a.md": "+++\nc1 = 'a'\n+++\n",
		"prompts/b.md": "{\n\"c1\": \"a\"\n}\n",
	}, nil)
	fixture.RequireNoError(t, err)
	if len(result.Skipped) != 2 {
		t.Errorf("skipped = %v, expected both files", result.Skipped)
	}
}

func TestGenerateAcceptsDecomposedDirectoryName(t *testing.T) {
	result, _ := generateFromFiles(t, fixture.Files{"prompts/a/b/e\u0301/f_default.md": "---\nc1: a\nc2: b\nc3: é\n---\n"}, nil)
	if len(result.Problems) > 0 {
		t.Errorf("problems = %v, expected none", result.Problems)
	}
}

func TestGenerateReadsPromptFiles(t *testing.T) {
	files := fixture.Files{"shared/f.md": formatPrompt("")}
	for _, name := range []string{"a.md", "b.MD", "c.markdown", "d.mdx", "e.mdc", "node_modules/g.md"} {
		files[".agent/climpt/prompts/"+name] = formatPrompt("")
	}
	root := fixture.CreateProject(t, files)
	createSymlink(t, filepath.Join(root, "shared"), filepath.Join(root, ".agent/climpt/prompts/link"))
	generator, err := reg.New(root, nil)
	fixture.RequireNoError(t, err)
	result, err := generator.Generate(t.Context(), nil)
	fixture.RequireNoError(t, err)

	var names []string
	for _, command := range result.Commands() {
		names = append(names, filepath.Base(command.Path))
	}
	if expected := []string{"a.md", "b.MD", "c.markdown", "f.md"}; !slices.Equal(names, expected) {
		t.Errorf("files = %v, expected %v", names, expected)
	}
}

func TestClosedSchemaWarnsOfUndeclaredKeysExceptReservedOnes(t *testing.T) {
	result, err := generateFromFiles(t, fixture.Files{
		promptPath:                               formatPrompt("defaults: {v: 1}\ntemplate: handlebars\ninput: {}\nmodel: m\nconfig: {}\nexamples: [e]\nother: 1"),
		schemaDirectory + "registry.schema.json": `{"x-template": "all.json", "additionalProperties": false, "properties": {"c1": {}, "c2": {}, "c3": {}}}`,
		schemaDirectory + "all.json":             `{"tools": {"commands": "{@items}"}}`,
	}, nil)
	fixture.RequireNoError(t, err)
	if len(result.Problems) != 1 {
		t.Fatalf("problems = %v, expected one warning", result.Problems)
	}
	fixture.AssertContains(t, result.Problems.Error(), "warning: other:")
	fixture.AssertContains(t, marshalCommand(t, result.Commands()[0]), `"uv":[{"v":""}]`)
}

func TestProjectSchemaReadsOnlyProjectFiles(t *testing.T) {
	for name, templatePath := range map[string]string{
		"outside":  "../../../../outside.json",
		"link":     "link.json",
		"env file": "../../../.env.json",
	} {
		t.Run(name, func(t *testing.T) {
			parent := fixture.CreateProject(t, fixture.Files{
				"outside.json":      `{"token": "secret"}`,
				"project/.env.json": `{"token": "secret"}`,
				"project/" + schemaDirectory + "all.json":             `{"tools": {"commands": "{@items}"}}`,
				"project/" + schemaDirectory + "registry.schema.json": `{"x-template": "all.json", "x-template-items": "` + templatePath + `"}`,
			})
			createSymlink(t, filepath.Join(parent, "outside.json"), filepath.Join(parent, "project", schemaDirectory, "link.json"))
			if _, err := reg.New(filepath.Join(parent, "project"), nil); !errors.Is(err, disk.ErrOutsideRoot) {
				t.Errorf("New with the template %s: error = %v, expected disk.ErrOutsideRoot", templatePath, err)
			}
		})
	}
}

func TestNewDoesNotSearchAboveRoot(t *testing.T) {
	parent := fixture.CreateProject(t, fixture.Files{promptPath: formatPrompt(""), "project/file": ""})
	generator, err := reg.New(filepath.Join(parent, "project"), nil)
	fixture.RequireNoError(t, err)
	if generator.Output != registryPath {
		t.Errorf("Output = %s, expected %s", generator.Output, registryPath)
	}
}

func TestCommandMarshalsItsFields(t *testing.T) {
	t.Run("built by a caller", func(t *testing.T) {
		command := reg.Command{Name: breakdown.Name{Profile: "a", Action: "b", Target: "c"}, Options: reg.Options{Editions: []string{"e"}, Stdin: true}}
		const expected = `{"c1":"a","c2":"b","c3":"c","description":"","usage":"",` +
			`"options":{"edition":["e"],"adaptation":["default"],"file":false,"stdin":true,"destination":false}}`
		if actual := marshalCommand(t, command); actual != expected {
			t.Errorf("JSON = %s, expected %s", actual, expected)
		}
	})
	t.Run("generated and modified", func(t *testing.T) {
		result, err := generateFromFiles(t, fixture.Files{
			promptPath:                               formatPrompt(""),
			schemaDirectory + "registry.schema.json": `{"x-template": "all.json", "x-template-items": "item.json"}`,
			schemaDirectory + "all.json":             `{"tools": {"commands": "{@items}"}}`,
			schemaDirectory + "item.json":            `{"extra": 1}`,
		}, nil)
		fixture.RequireNoError(t, err)
		command := result.Commands()[0]
		command.Description = "new"
		fixture.AssertContains(t, marshalCommand(t, command), `{"extra":1,"c1":"a"`, `"description":"new"`)
	})
}

func TestWriteStaysInsideProject(t *testing.T) {
	for _, testCase := range []struct {
		name       string
		linkTarget string // of registry.json, relative to the parent of the project
		paths      reg.Paths
		written    string // "" if the write is refused
	}{
		{name: "link inside the project", linkTarget: "project/kept", written: "project/kept"},
		{name: "link to outside", linkTarget: "outside/kept"},
		{name: "link into .git", linkTarget: "project/.git/kept"},
		{name: "given path that is a link", linkTarget: "outside/kept", paths: reg.Paths{Output: "registry.json"}},
		{name: "given base that has a link", linkTarget: "outside/kept", paths: reg.Paths{Base: ".agent/climpt"}},
		{name: "given path outside", linkTarget: "project/kept", paths: reg.Paths{Output: "../outside/kept"}, written: "outside/kept"},
		{name: "given path in .git", linkTarget: "project/kept", paths: reg.Paths{Output: ".git/kept"}, written: "project/.git/kept"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			existingNames := []string{"project/kept", "project/.git/kept", "outside/kept"}
			files := fixture.Files{"project/" + promptPath: formatPrompt("")}
			for _, name := range existingNames {
				files[name] = "original"
			}
			parent := fixture.CreateProject(t, files)
			createSymlink(t, filepath.Join(parent, testCase.linkTarget), filepath.Join(parent, "project", registryPath))

			generator, err := reg.New(filepath.Join(parent, "project"), &testCase.paths)
			fixture.RequireNoError(t, err)
			result, err := generator.Generate(t.Context(), nil)
			fixture.RequireNoError(t, err)
			err = generator.Write(result)
			if expectsRefusal := testCase.written == ""; errors.Is(err, disk.ErrOutsideRoot) != expectsRefusal {
				t.Errorf("Write error = %v, expected a refusal: %t", err, expectsRefusal)
			}
			for _, name := range existingNames {
				content, err := os.ReadFile(filepath.Join(parent, name))
				fixture.RequireNoError(t, err)
				if isReplaced := string(content) != "original"; isReplaced != (name == testCase.written) {
					t.Errorf("%s contains %.20q, expected a write only to %q", name, content, testCase.written)
				}
			}
		})
	}
}

func TestGeneratorFromFSHasNoOutputFile(t *testing.T) {
	generator, err := reg.NewFS(createFS(fixture.Files{promptPath: formatPrompt("")}), nil)
	fixture.RequireNoError(t, err)
	result, err := generator.Generate(t.Context(), &f2s.Options{Strict: true})
	fixture.RequireNoError(t, err)
	if err := generator.Write(result); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("Write error = %v, expected errors.ErrUnsupported", err)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, promptCount := range []int{100, 10_000} {
		b.Run(strconv.Itoa(promptCount), func(b *testing.B) {
			files, _, _ := fixture.GenerateLibrary(promptCount, false)
			generator, err := reg.New(fixture.CreateProject(b, files), nil)
			fixture.RequireNoError(b, err)
			for b.Loop() {
				_, err := generator.Generate(b.Context(), nil)
				fixture.RequireNoError(b, err)
			}
		})
	}
}
