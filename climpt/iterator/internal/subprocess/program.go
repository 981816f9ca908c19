package subprocess

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// Env is an environment in the format of [os.Environ].
type Env []string

// GetVariable returns the value of the variable name, or "".
func (e Env) GetVariable(name string) string {
	return process.Process{Env: e}.Getenv(name)
}

// OmitVariables returns a copy of e without the named variables.
func (e Env) OmitVariables(names ...string) Env {
	copied := append(Env{}, e...) // Not nil, which os/exec replaces with this process's environment.
	return slices.DeleteFunc(copied, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// FindProgram searches the absolute directories of e's PATH for name, and returns
// a program that runs in workingDirectory. remedy is appended to the error.
func (e Env) FindProgram(name, workingDirectory, remedy string) (Program, error) {
	path, err := findExecutable(filepath.SplitList(e.GetVariable("PATH")), name, exec.LookPath)
	if err != nil {
		return Program{}, fmt.Errorf("%w: %s", err, remedy)
	}
	return Program{Path: path, Dir: workingDirectory, Env: e}, nil
}

// findExecutable skips batch files: cmd.exe parses their arguments again, which
// corrupts JSON and can run a command that an argument contains.
func findExecutable(directories []string, name string, lookPath func(string) (string, error)) (string, error) {
	batchPath := ""
	for _, directory := range directories {
		path, err := lookPath(filepath.Join(directory, name))
		if err != nil || !filepath.IsAbs(path) {
			continue
		}
		extension := strings.ToLower(filepath.Ext(path))
		if extension != ".cmd" && extension != ".bat" {
			return path, nil
		}
		batchPath = path
	}
	if batchPath != "" {
		return "", fmt.Errorf("%s is a batch file, which cannot receive arguments safely; put %s.exe on PATH", batchPath, name)
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

// Program is an executable with its working directory and environment.
type Program struct {
	Path string
	Dir  string
	Env  Env
	Kill <-chan struct{} // see [Run]
}

// NewCommand returns a command that runs the program with args.
func (p Program) NewCommand(args ...string) *exec.Cmd {
	cmd := exec.Command(p.Path, args...)
	cmd.Dir = p.Dir
	cmd.Env = p.Env
	return cmd
}

// CaptureOutput runs the program and returns its stdout. An error includes its stderr.
func (p Program) CaptureOutput(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := p.NewCommand(args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := Run(ctx, cmd, p.Kill); err != nil {
		subcommand := strings.Join(args[:min(2, len(args))], " ")
		return nil, fmt.Errorf("%s %s: %s (%w)", filepath.Base(p.Path), subcommand, bytes.TrimSpace(stderr.Bytes()), err)
	}
	return stdout.Bytes(), nil
}
