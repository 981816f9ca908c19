package breakdown

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// formatValuesPath returns the name of a --vars file in an error.
func formatValuesPath(path string) string {
	if path == stdinPath {
		return "stdin"
	}
	return path
}

// readValuesFile reads the request's ValuesFile.
func (r *renderer) readValuesFile() (*frontmatter.Value, error) {
	path := r.request.ValuesFile
	if r.request.Confined {
		return nil, NewError(ErrRefused, "--vars is not available in a confined request: pass the values as variables")
	}
	text, err := r.readValuesText(path)
	if err != nil {
		return nil, newFileError(ErrInput, formatValuesPath(path), err)
	}
	values, err := ParseValues(path, []byte(text))
	if err != nil {
		return nil, newFileError(ErrInput, formatValuesPath(path), err)
	}
	return values, nil
}

func (r *renderer) readValuesText(path string) (string, error) {
	if path != stdinPath {
		return r.project.readUserFile(r.project.resolveRequestPath(r.request, path), MaxSize)
	}
	input := r.request.Input
	if input == nil {
		input = strings.NewReader("")
	}
	r.request.Input = nil // It cannot also be the prompt's input.
	text, err := readText(input, MaxSize)
	// After a failure earlier in a pipeline, the defaults would render.
	if err == nil && strings.TrimSpace(text) == "" {
		return "", errors.New("--vars - requires a JSON or YAML map on stdin")
	}
	return text, err
}

// ParseValues parses the content of a --vars file, a JSON or YAML map. An error is a
// [*frontmatter.Diagnostic].
func ParseValues(path string, content []byte) (*frontmatter.Value, error) {
	values, err := parseJSONOrYAML(path, content)
	if err != nil {
		return nil, err
	}
	if !isBlank(values) && values.Kind != frontmatter.Object {
		return nil, new(frontmatter.NewDiagnostic("", values.Pos, "expected a map of variable names to values, not %s", values.Kind.Describe()))
	}
	return values, nil
}

func parseJSONOrYAML(path string, content []byte) (*frontmatter.Value, error) {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return frontmatter.ParseJSON(content)
	}
	// JSON has escapes that YAML lacks, and is faster to parse.
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		values, err := frontmatter.ParseJSON(content)
		if err == nil {
			return values, nil
		}
	}
	return frontmatter.ParseYAML(content)
}
