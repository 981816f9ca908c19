package prompttest

import (
	"fmt"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Report is the outcome of a run.
type Report struct {
	Results     []Result                // in the order of files, then of tests
	Diagnostics frontmatter.Diagnostics // about files and tests that could not run
}

// Result is the outcome of one test.
type Result struct {
	Name            string
	Path            string // of the test file, from the project root
	Pos             frontmatter.Pos
	Failures        []Failure
	Warnings        []string // of rendering
	UpdatedSnapshot string   // the path that was written, from the project root
}

// Failure is an assertion that does not hold, or an error that prevented a test.
type Failure struct {
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"` // lines of a unified diff or of a ranking
}

// CountFailedTests returns the number of results that have a failure.
func (r Report) CountFailedTests() int {
	failedCount := 0
	for _, result := range r.Results {
		if len(result.Failures) > 0 {
			failedCount++
		}
	}
	return failedCount
}

func (r *Result) addFailure(format string, args ...any) {
	r.Failures = append(r.Failures, Failure{Message: fmt.Sprintf(format, args...)})
}

// ConvertPaths replaces each path, which starts at the project root, with the result of convert.
func (r Report) ConvertPaths(convert func(path string) string) {
	for index := range r.Diagnostics {
		r.Diagnostics[index].Path = convert(r.Diagnostics[index].Path)
	}
	for index := range r.Results {
		result := &r.Results[index]
		result.Path = convert(result.Path)
		if result.UpdatedSnapshot != "" {
			result.UpdatedSnapshot = convert(result.UpdatedSnapshot)
		}
	}
}
