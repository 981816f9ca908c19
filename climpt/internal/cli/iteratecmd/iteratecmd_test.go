package iteratecmd

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/iterator"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// Complete runs of the command are tested in package iterator.

func TestInvalidCommandLineIsUsageError(t *testing.T) {
	tests := []struct{ name, args, expectedError string }{
		{"no goal", "", "no goal"},
		{"issue and project", "-i 1 -p 2", "mutually exclusive"},
		{"task and issue", "--task x -i 1", "cannot be combined"},
		{"label without project", "-i 1 -l x", "require --project"},
		{"zero iterations", "--task x -m 0", "--iterate-max must be positive, got 0"},
		{"negative issue", "-i -3", "--issue must be positive, got -3"},
		{"budget is NaN", "--task x --max-budget-usd NaN", "got NaN"},
		{"invalid repository", "-i 1 --repo o/..", "OWNER/NAME"},
		{"name is a path", "--task x -n ../a", "single path element"},
		{"rule is a flag", "--task x --allow-tool=--debug", `got "--debug"`},
		{"operand", "word", `"word"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var output strings.Builder
			p := process.Process{Program: "climpt-iterator", Args: strings.Fields(test.args), Stdout: &output, Stderr: &output, Dir: t.TempDir()}
			if status := Main(t.Context(), p); status != 2 {
				t.Errorf("%s: got status %d, expected 2", test.args, status)
			}
			fixture.AssertContains(t, output.String(), test.expectedError)
		})
	}
}

func TestFormatReport(t *testing.T) {
	report := &iterator.Report{
		Reason:      iterator.Blocked,
		Iterations:  1,
		Turns:       4,
		WallSeconds: 61.4,
		CostUSD:     0.5,
		ToolCalls:   map[string]int{"Read": 2, "Bash": 1},
		ToolErrors:  1,
		Denials:     []iterator.Denial{{Input: "git push"}, {Rule: "Bash(echo 'a')"}},
		Blocked:     []int{7, 8},
		Skipped:     []iterator.SkippedItem{{Reason: "a draft"}, {Number: 2, Reason: "closed"}},
		Summary:     "first\n\nsecond",
	}
	const expected = `Result:   blocked
Work:     1 iteration, 4 turns, 1m1s (API 0s)
Cost:     $0.5000
Tools:    Bash 1, Read 2, 1 failed
Denied:   git push (disallowedTools forbids it)
          --allow-tool 'Bash(echo '\''a'\'')'
Blocked:  #7, #8
Skipped:  a draft
          #2: closed
Summary:  first
          second
`
	if actual := formatReport(report); actual != expected {
		t.Errorf("formatReport(%+v):\n%s\nexpected:\n%s", report, actual, expected)
	}
}
