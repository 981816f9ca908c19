package frontmatter_test

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestDiagnosticString(t *testing.T) {
	position := frontmatter.Pos{Line: 2, Col: 3}
	for _, testCase := range []struct {
		name       string
		diagnostic frontmatter.Diagnostic
		expected   string
	}{
		{"path and position", frontmatter.NewDiagnostic("a.md", position, "invalid"), "a.md:2:3: invalid"},
		{"no path", frontmatter.NewDiagnostic("", position, "invalid"), "2:3: invalid"},
		{"warning", frontmatter.NewDiagnostic("a.md", frontmatter.Pos{}, "unused").AsWarning(), "a.md: warning: unused"},
		{"control characters", frontmatter.Diagnostic{Message: "日\x1b[2J\n\u202e"}, `日\x1b[2J\n\u202e`},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			if actual := testCase.diagnostic.String(); actual != testCase.expected {
				t.Errorf("String() = %q, expected %q", actual, testCase.expected)
			}
		})
	}
}

func TestDiagnosticsKeepTheirCauses(t *testing.T) {
	diagnostic := frontmatter.ConvertError("a.md", &fs.PathError{Op: "open", Path: "/a.md", Err: fs.ErrNotExist})
	err := frontmatter.Diagnostics{diagnostic, diagnostic}.SortAndDeduplicate().Err()
	if !errors.Is(err, fs.ErrNotExist) || err.Error() != "a.md: file does not exist" {
		t.Errorf("error = %q, expected one line that wraps fs.ErrNotExist", err)
	}
}
