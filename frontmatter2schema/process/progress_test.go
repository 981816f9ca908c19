package process

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressReporter(t *testing.T) {
	tests := []struct {
		name         string
		stepDuration time.Duration
		expected     string
	}{
		{"fast operation", time.Millisecond, ""},
		{"slow operation", 600 * time.Millisecond, "\rReading: 2 of 3\r\x1b[K"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var terminal strings.Builder
				report := newProgressReporter(&terminal, "Reading")
				for done := 1; done <= 3; done++ {
					time.Sleep(test.stepDuration)
					report(done, 3)
				}
				if terminal.String() != test.expected {
					t.Errorf("steps of %v printed %q, expected %q", test.stepDuration, terminal.String(), test.expected)
				}
			})
		})
	}
}

func TestProgressReporterIsNilWithoutTerminal(t *testing.T) {
	if (Process{Stderr: &strings.Builder{}}).NewProgressReporter("Reading") != nil {
		t.Error("got a reporter for a buffer, expected nil")
	}
}
