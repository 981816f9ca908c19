package frontmatter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"
)

// Range is a half-open range of byte offsets in a text.
type Range struct{ Start, End int }

// Severity says whether a [Diagnostic] fails an operation.
type Severity uint8

// The severities. The zero value is an error.
const (
	SeverityError Severity = iota
	SeverityWarning
)

// Diagnostic is an error or a warning about a file. A *Diagnostic is an error.
type Diagnostic struct {
	Path     string // empty if the text has no file, or if its caller supplies the path
	Pos             // the start; zero if the diagnostic concerns the whole file
	End      Pos    // exclusive; zero if unknown
	Severity Severity
	Message  string
	Cause    error // for [errors.Is]; may be nil
}

// NewDiagnostic returns an error diagnostic at pos, which may be zero.
func NewDiagnostic(path string, pos Pos, format string, args ...any) Diagnostic {
	return Diagnostic{Path: path, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// ConvertError returns the diagnostic for an error from reading or parsing the
// file at path. A diagnostic in err's chain keeps its position, and its own path if it has one.
func ConvertError(path string, err error) Diagnostic {
	if diagnostic, ok := errors.AsType[*Diagnostic](err); ok {
		converted := *diagnostic
		converted.Path = cmp.Or(converted.Path, path)
		return converted
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return Diagnostic{Path: path, Message: err.Error(), Cause: err}
}

// AsWarning returns a copy of d with [SeverityWarning].
func (d Diagnostic) AsWarning() Diagnostic {
	d.Severity = SeverityWarning
	return d
}

// IsWarning reports whether d has [SeverityWarning].
func (d Diagnostic) IsWarning() bool { return d.Severity == SeverityWarning }

// String returns "path:line:col: message" on one line, with "warning: " before the
// message of a warning. It omits an absent path or position, and escapes control characters.
func (d Diagnostic) String() string {
	location := d.Path
	if d.Line > 0 {
		location = strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", d.Path, d.Line, d.Col), ":")
	}
	text := d.Message
	if d.IsWarning() {
		text = "warning: " + text
	}
	if location != "" {
		text = location + ": " + text
	}
	return EscapeControlCharacters(text)
}

func (d *Diagnostic) Error() string { return d.String() }

// Unwrap returns d.Cause.
func (d *Diagnostic) Unwrap() error { return d.Cause }

// MarshalJSON encodes d as an object with the keys path, line, col, message and warning.
func (d Diagnostic) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Path    string `json:"path"`
		Line    int    `json:"line,omitempty"`
		Col     int    `json:"col,omitempty"`
		Message string `json:"message"`
		Warning bool   `json:"warning"`
	}{d.Path, d.Line, d.Col, d.Message, d.IsWarning()})
}

// Diagnostics is all the errors and warnings of an operation.
type Diagnostics []Diagnostic

// Error returns the diagnostics, one per line.
func (list Diagnostics) Error() string {
	lines := make([]string, len(list))
	for index, diagnostic := range list {
		lines[index] = diagnostic.String()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns each diagnostic, so that [errors.Is] finds their causes.
func (list Diagnostics) Unwrap() []error {
	wrapped := make([]error, len(list))
	for index := range list {
		wrapped[index] = &list[index]
	}
	return wrapped
}

// Err returns list if any diagnostic is an error, and otherwise nil.
func (list Diagnostics) Err() error {
	for _, diagnostic := range list {
		if !diagnostic.IsWarning() {
			return list
		}
	}
	return nil
}

// SortAndDeduplicate returns a copy of list that is ordered by path and position, without repeats.
func (list Diagnostics) SortAndDeduplicate() Diagnostics {
	sorted := slices.Clone(list)
	slices.SortFunc(sorted, compareDiagnostics)
	return slices.CompactFunc(sorted, func(a, b Diagnostic) bool { return compareDiagnostics(a, b) == 0 })
}

func compareDiagnostics(a, b Diagnostic) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Col, b.Col),
		cmp.Compare(a.Message, b.Message),
		cmp.Compare(a.Severity, b.Severity),
	)
}

// PromoteWarnings returns a copy of list in which every warning is an error.
func (list Diagnostics) PromoteWarnings() Diagnostics {
	promoted := slices.Clone(list)
	for index := range promoted {
		promoted[index].Severity = SeverityError
	}
	return promoted
}

// EscapeControlCharacters replaces control and bidirectional formatting characters
// with Go escape sequences, so that text from a file cannot alter a terminal's display.
func EscapeControlCharacters(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var escaped strings.Builder
	for _, character := range text {
		if !needsEscape(character) {
			escaped.WriteRune(character)
			continue
		}
		quoted := fmt.Sprintf("%+q", character)
		escaped.WriteString(quoted[1 : len(quoted)-1])
	}
	return escaped.String()
}

func needsEscape(character rune) bool {
	if character <= unicode.MaxLatin1 {
		return unicode.IsControl(character)
	}
	return unicode.In(character, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
