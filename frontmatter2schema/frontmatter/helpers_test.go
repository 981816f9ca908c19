package frontmatter_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func formatJSON(value *frontmatter.Value) string { return string(value.AppendJSON(nil, false)) }

// wrapInMarkers returns a file whose frontmatter is yaml, which therefore starts on line 2.
func wrapInMarkers(yaml string) []byte { return []byte("---\n" + yaml + "\n---\n") }

func encodeUTF16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// assertDiagnostic fails unless err is a diagnostic at position ("line:col") that contains message.
func assertDiagnostic(t *testing.T, input string, err error, position, message string) {
	t.Helper()
	_, isDiagnostic := errors.AsType[*frontmatter.Diagnostic](err)
	if !isDiagnostic || !strings.HasPrefix(err.Error(), position+":") || !strings.Contains(err.Error(), message) {
		t.Errorf("input %.80q: error = %v, expected a diagnostic at %s that contains %q", input, err, position, message)
	}
}
