package template_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown/template"
)

// isStrictnessError reports whether err is one that the dialect adds to Handlebars.
func isStrictnessError(err error) bool {
	return errors.Is(err, template.ErrMissingValue) ||
		strings.Contains(err.Error(), "use the json helper") ||
		strings.Contains(err.Error(), "for the top-level variable")
}

type referenceResult struct{ Output, Error string }

func renderWithNode(t *testing.T, modulesDirectory string, cases []generatedCase) []referenceResult {
	t.Helper()
	input, err := json.Marshal(map[string]any{"data": json.RawMessage(generatorData), "cases": cases})
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "node", "testdata/handlebars.cjs", modulesDirectory)
	command.Stdin = bytes.NewReader(input)
	command.Stderr = t.Output()
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v", command, err)
	}
	var results []referenceResult
	if err := json.Unmarshal(output, &results); err != nil {
		t.Fatal(err)
	}
	return results
}

func TestOutputEqualsHandlebars(t *testing.T) {
	const caseCount = 5000
	modulesDirectory := os.Getenv("CLIMPT_TEST_NODE_MODULES")
	if modulesDirectory == "" {
		t.Skip("CLIMPT_TEST_NODE_MODULES does not name a node_modules directory that has handlebars")
	}
	data := template.Data{Variables: parseJSON(t, generatorData)}
	var cases []generatedCase
	var outputs []string
	for seed := range uint64(caseCount) {
		generated := generateCase(seed)
		output, err := renderText(generated.Text, generated.Partials, template.SyntaxHandlebars, data)
		if err == nil {
			cases = append(cases, generated)
			outputs = append(outputs, output)
		} else if !isStrictnessError(err) {
			t.Fatalf("render %q: %v", generated, err)
		}
	}
	if len(cases) < caseCount/2 {
		t.Fatalf("%d of %d templates render, expected at least half", len(cases), caseCount)
	}
	for index, expected := range renderWithNode(t, modulesDirectory, cases) {
		if strings.TrimSpace(expected.Output) == "" {
			expected.Output = "" // a message of only white space is dropped
		}
		if expected.Error != "" || outputs[index] != expected.Output {
			t.Errorf("render %q = %q, expected %q", cases[index], outputs[index], expected)
		}
	}
	t.Logf("compared %d templates", len(cases))
}
