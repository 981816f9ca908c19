// Package prompttest runs the tests of a prompt library, offline: assertions about
// rendered text, snapshots of it, and the ranking of searches. Test files are untrusted.
package prompttest

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// rankingLength is the number of matches that a failed search test shows.
const rankingLength = 5

// stdinPath is the value of --vars that reads the test's stdin.
const stdinPath = "-"

// Options are the settings of [Run].
type Options struct {
	Paths  []string // absolute test files and directories; the default is [Directory]
	Update bool     // write each snapshot that is missing or differs
	// PrintMessages prints a result as the render option --json does.
	PrintMessages func(io.Writer, breakdown.Result) error
}

type runner struct {
	Options
	project         *breakdown.Project
	rootDirectory   string
	loadLibrary     func() (*climpt.Library, error) // only a search test needs every prompt
	loadPromptPaths func() map[string]bool          // only an update needs them
	normalizer      normalizer
	snapshots       *snapshotStore
}

// Run runs the selected tests against the catalog's project and its packages. An
// invalid test is a diagnostic, and does not stop the others.
func Run(ctx context.Context, catalog *climpt.Catalog, options Options) Report {
	catalog = catalog.WithoutHome()
	project := catalog.Project()
	sources, diagnostics := project.ListSources()
	// Without a package, a test could fail or pass for the wrong reason, and an update would record that.
	if diagnostics.Err() != nil {
		return Report{Diagnostics: diagnostics}
	}
	rootDirectory := project.Tree().Directory()
	tests, diagnostics := loadTests(rootDirectory, options.Paths)
	r := &runner{
		Options:         options,
		project:         project,
		rootDirectory:   rootDirectory,
		loadLibrary:     sync.OnceValues(func() (*climpt.Library, error) { return catalog.Library(ctx, climpt.DefaultAgent) }),
		loadPromptPaths: sync.OnceValue(func() map[string]bool { return collectPromptPaths(project) }),
		normalizer:      newNormalizer(sources),
		snapshots:       newSnapshotStore(tests),
	}
	results := make([]Result, len(tests))
	parallel.ForEachIndex(len(tests), func(index int) {
		results[index] = r.runTest(tests[index])
	})
	return Report{Results: results, Diagnostics: diagnostics}
}

func (r *runner) runTest(test testCase) Result {
	result := Result{Name: test.name, Path: formatPath(r.rootDirectory, test.filePath), Pos: test.pos}
	if test.query != "" {
		r.checkRanking(test, &result)
		return result
	}
	text, warnings, err := r.renderPrompt(test)
	result.Warnings = warnings
	if err != nil {
		result.addFailure("%v", err)
		return result
	}
	r.checkText(test, text, &result)
	if test.snapshotPath != "" {
		r.checkSnapshot(test, text, &result)
	}
	return result
}

// renderPrompt returns the normalized output of the test's command line.
func (r *runner) renderPrompt(test testCase) (text string, warnings []string, err error) {
	request := test.args.Request
	request.Name, err = r.project.ResolveShortName(test.prompt)
	if err != nil {
		return "", nil, err
	}
	request.Arguments = test.args.Words
	request.Dir = test.getDirectory()
	request.Confined = true
	if test.stdin != nil && request.ValuesFile != stdinPath {
		request.Input = strings.NewReader(*test.stdin)
	}
	if request.ValuesFile != "" {
		request.Values, err = r.readValues(test)
		if err != nil {
			return "", nil, fmt.Errorf("--vars %s", frontmatter.ConvertError(request.ValuesFile, err))
		}
		request.ValuesFile = ""
	}
	rendered, err := r.project.Render(request)
	if err != nil || !test.args.JSON {
		return r.normalizer.normalize(rendered.Text), rendered.Warnings, err
	}
	// JSON escapes line endings and backslashes, so they are normalized before it is encoded.
	rendered.Messages = r.normalizer.normalizeMessages(rendered.Messages)
	var messages strings.Builder
	err = r.PrintMessages(&messages, rendered)
	return messages.String(), rendered.Warnings, err
}

// readValues reads the values of --vars. A confined request takes values, but not their file.
func (r *runner) readValues(test testCase) (map[string]any, error) {
	path := test.args.Request.ValuesFile
	var content []byte
	if path != stdinPath {
		var err error
		content, err = r.readConfinedFile(test.resolvePath(path))
		if err != nil {
			return nil, err
		}
	} else if test.stdin != nil {
		content = []byte(*test.stdin)
	}
	object, err := breakdown.ParseValues(path, content)
	if err != nil {
		return nil, err
	}
	values := map[string]any{}
	for _, field := range object.Entries() {
		values[field.Key] = field.Value
	}
	return values, nil
}

func (r *runner) readConfinedFile(path string) ([]byte, error) {
	if err := r.project.ValidateConfinedPath(path); err != nil {
		return nil, err
	}
	return r.project.Tree().ReadFileInside(r.rootDirectory, path, breakdown.MaxSize)
}

func (r *runner) checkText(test testCase, text string, result *Result) {
	for _, expected := range test.contains {
		if !strings.Contains(text, r.normalizer.normalize(expected)) {
			result.addFailure("the prompt does not contain %q", expected)
		}
	}
	for _, unexpected := range test.notContains {
		if before, _, isFound := strings.Cut(text, r.normalizer.normalize(unexpected)); isFound {
			result.addFailure("the prompt contains %q on line %d", unexpected, strings.Count(before, "\n")+1)
		}
	}
	if tokenCount := estimateTokenCount(text); test.maxTokenCount > 0 && tokenCount > test.maxTokenCount {
		result.addFailure("the prompt has an estimated %d tokens, more than max_tokens %d", tokenCount, test.maxTokenCount)
	}
}

func (r *runner) checkRanking(test testCase, result *Result) {
	expected, err := r.project.ResolveShortName(test.expected)
	if err != nil {
		result.addFailure("%v", err)
		return
	}
	library, err := r.loadLibrary()
	if err != nil {
		result.addFailure("%v", err)
		return
	}
	if _, err := library.Describe(expected); err != nil {
		result.addFailure("%v", err)
		return
	}
	matches := library.Search(test.query, rankingLength)
	if len(matches) == 0 {
		result.addFailure("expected %s to rank first, but the search has no results", expected.FormatPath())
		return
	}
	if matches[0].Name == expected.Normalize() {
		return
	}
	var ranking strings.Builder
	for index, match := range matches {
		fmt.Fprintf(&ranking, "%d. %s (score %.2f)\n", index+1, match.FormatPath(), match.Score)
	}
	message := fmt.Sprintf("expected %s to rank first, but the ranking is:", expected.FormatPath())
	result.Failures = append(result.Failures, Failure{Message: message, Detail: ranking.String()})
}
