package prompttest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// testCase is a prompt test, or a search test if query is set.
type testCase struct {
	name     string
	filePath string // absolute
	pos      frontmatter.Pos

	prompt        string
	args          breakdown.Args
	stdin         *string
	contains      []string
	notContains   []string
	maxTokenCount int    // 0 for no limit
	snapshotPath  string // absolute

	query    string
	expected string
}

func (t testCase) getDirectory() string { return filepath.Dir(t.filePath) }

func (t testCase) resolvePath(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(t.getDirectory(), path)
}

// listInputPaths returns the absolute paths that -f and --vars name.
func (t testCase) listInputPaths() []string {
	var paths []string
	for _, pattern := range slices.Concat(t.args.Request.Files, []string{t.args.Request.ValuesFile}) {
		if pattern != "" {
			paths = append(paths, t.resolvePath(pattern))
		}
	}
	return paths
}

// parseTestFile returns the valid tests of a file, and an error for each invalid one.
func parseTestFile(filePath string, content []byte) ([]testCase, []error) {
	document, err := frontmatter.ParseYAML(content)
	if err != nil {
		return nil, []error{err}
	}
	if !document.Is(frontmatter.List) && !document.Is(frontmatter.Null) {
		return nil, []error{newError(document.Pos, "expected a list of tests, not %s", document.Kind.Describe())}
	}
	var tests []testCase
	var testErrors []error
	for _, item := range document.Elements() {
		test, err := parseTest(filePath, item)
		if err != nil {
			testErrors = append(testErrors, err)
			continue
		}
		tests = append(tests, test)
	}
	return tests, testErrors
}

func parseTest(filePath string, item *frontmatter.Value) (testCase, error) {
	if !item.Is(frontmatter.Object) {
		return testCase{}, newError(item.Pos, "a test must be a mapping with the key prompt or search")
	}
	isSearchTest := item.Get("search") != nil
	allowedKeys := []string{"name", "prompt", "options", "stdin", "contains", "not_contains", "max_tokens", "snapshot"}
	if isSearchTest || item.Get("expected") != nil && item.Get("prompt") == nil {
		allowedKeys = []string{"name", "search", "expected"}
	}
	test := testCase{filePath: filePath, pos: item.Pos}
	for _, field := range item.Fields {
		if !slices.Contains(allowedKeys, field.Key) {
			return testCase{}, newError(field.Pos, "unknown key %q: expected one of %s", field.Key, strings.Join(allowedKeys, ", "))
		}
		if err := test.setField(field); err != nil {
			return testCase{}, err
		}
	}
	test.name = cmp.Or(test.name, test.prompt, test.query)
	hasTextAssertion := len(test.contains) > 0 || len(test.notContains) > 0 || test.maxTokenCount > 0 || test.snapshotPath != ""
	switch {
	case isSearchTest && test.expected == "":
		return testCase{}, newError(item.Pos, "the test has no assertion: add expected")
	case !isSearchTest && test.prompt == "":
		return testCase{}, newError(item.Pos, "the test has neither prompt nor search")
	case !isSearchTest && !hasTextAssertion:
		return testCase{}, newError(item.Pos, "the test has no assertion: add contains, not_contains, max_tokens or snapshot")
	}
	return test, nil
}

func (t *testCase) setField(field frontmatter.Field) error {
	var err error
	switch field.Key {
	case "name":
		t.name, err = parseString(field.Key, field.Value)
	case "search":
		t.query, err = parseString(field.Key, field.Value)
	case "prompt":
		t.prompt, err = parsePromptName(field)
	case "expected":
		t.expected, err = parsePromptName(field)
	case "options":
		t.args, err = parseOptions(field)
	case "contains":
		t.contains, err = parseStringList(field)
	case "not_contains":
		t.notContains, err = parseStringList(field)
	case "stdin":
		if !field.Value.IsScalar() {
			return newError(field.Pos, "stdin must be a string")
		}
		t.stdin = new(field.Value.String())
	case "max_tokens":
		t.maxTokenCount, err = strconv.Atoi(field.Value.String())
		if err != nil || t.maxTokenCount < 1 {
			return newError(field.Pos, "max_tokens must be a positive integer")
		}
	case "snapshot":
		var path string
		path, err = parseString(field.Key, field.Value)
		t.snapshotPath = t.resolvePath(path)
	}
	return err
}

// parseString refuses an empty string, which as an assertion would hold for any text.
func parseString(key string, value *frontmatter.Value) (string, error) {
	if !value.IsScalar() {
		return "", newError(value.Pos, "%s takes a string, not %s: quote a text that has YAML syntax", key, value.Kind.Describe())
	}
	if value.String() == "" {
		return "", newError(value.Pos, "%s must not be empty", key)
	}
	return value.String(), nil
}

func parseStringList(field frontmatter.Field) ([]string, error) {
	if field.Value.Is(frontmatter.Null) {
		return nil, newError(field.Pos, "%s has no value", field.Key)
	}
	var texts []string
	for _, item := range field.Value.Elements() {
		text, err := parseString(field.Key, item)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
}

func parsePromptName(field frontmatter.Field) (string, error) {
	name, err := parseString(field.Key, field.Value)
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(name[:1], `./\~`) || filepath.IsAbs(name) {
		return "", newError(field.Value.Pos, "%s must be a name such as code/review/patch, not the path %q", field.Key, name)
	}
	return name, nil
}

func parseOptions(field frontmatter.Field) (breakdown.Args, error) {
	if !field.Value.Is(frontmatter.List) {
		return breakdown.Args{}, newError(field.Pos, "options must be a list with one item for each argument")
	}
	arguments, err := parseStringList(field)
	if err != nil {
		return breakdown.Args{}, err
	}
	args, err := breakdown.ParseArgs(arguments)
	if err != nil {
		return breakdown.Args{}, newError(field.Pos, "%v", err)
	}
	if args.Root != "" || args.Request.Profile != "" || args.Help || args.Version {
		return breakdown.Args{}, newError(field.Pos, "--root, --config, --help and --version are not available in a test")
	}
	return args, nil
}

func newError(pos frontmatter.Pos, format string, args ...any) error {
	return new(frontmatter.NewDiagnostic("", pos, format, args...))
}
