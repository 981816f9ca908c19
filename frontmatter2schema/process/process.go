// Package process is the boundary between a command and the operating system:
// arguments, streams, environment, exit status and build version. Libraries take
// these as parameters; only a main function calls [GetCurrent].
package process

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Process is all that a command takes from the operating system.
type Process struct {
	Program        string // as it was called, without directory or .exe
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Dir            string   // the absolute working directory
	Env            []string // in the format of [os.Environ]
}

// GetCurrent describes the running program.
func GetCurrent() Process {
	workingDirectory, _ := os.Getwd() // If it was deleted, each later access fails with its path.
	return Process{
		Program: strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"),
		Args:    os.Args[1:],
		Stdin:   os.Stdin,
		Stdout:  os.Stdout,
		Stderr:  os.Stderr,
		Dir:     workingDirectory,
		Env:     os.Environ(),
	}
}

// Getenv returns the value of a variable in p.Env, or "".
func (p Process) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// GetHomeDirectory returns the user's home directory, or "".
func (p Process) GetHomeDirectory() string {
	if home := p.Getenv("HOME"); home != "" {
		return home
	}
	return p.Getenv("USERPROFILE")
}

// PrintWarnings prints each warning on its own line of p.Stderr.
func (p Process) PrintWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(p.Stderr, "%s: warning: %s\n", p.Program, warning)
	}
}

// PrintSkippedPaths prints a line on p.Stderr for each input file that a command skipped.
func (p Process) PrintSkippedPaths(paths []string) {
	for _, path := range paths {
		fmt.Fprintf(p.Stderr, "%s: skipped\n", frontmatter.EscapeControlCharacters(path))
	}
}

// PrintDiagnostics prints the diagnostics, if there are any, on p.Stderr.
func (p Process) PrintDiagnostics(diagnostics frontmatter.Diagnostics) {
	if len(diagnostics) > 0 {
		fmt.Fprintln(p.Stderr, diagnostics.Error())
	}
}
