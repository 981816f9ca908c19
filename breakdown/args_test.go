package breakdown_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
)

func TestUsageErrorsNameTheRemedy(t *testing.T) {
	for commandLine, expected := range map[string]string{
		"a b c --stric":           "did you mean --strict?",
		"a b c -json":             "did you mean --json?",
		"a b c --vars=":           "--vars must not be empty",
		"a b c -f x.go y.go z.go": "quote a glob or repeat -f",
		"-c a b c -f x.go y.go":   "quote a glob or repeat -f",
	} {
		t.Run(commandLine, func(t *testing.T) {
			args, err := breakdown.ParseArgs(strings.Fields(commandLine))
			if err == nil {
				_, err = args.ParseName()
			}
			if !errors.Is(err, breakdown.ErrUsage) || !strings.Contains(err.Error(), expected) {
				t.Errorf("error = %v, expected ErrUsage with %q", err, expected)
			}
		})
	}
}
