package iterator

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const (
	maxGitignoreSize = 1 << 20
	logFilePattern   = "session-*.jsonl"
	// gitignoreRules match only the runner's files, since the directory may contain others.
	gitignoreRules = "/.gitignore\n/" + logFilePattern + "\n/goal-*.json\n/.*.tmp\n"
)

// resolveLogDirectory returns the agent's directory for logs and state, with links resolved.
// The configuration may come from a clone, so only options can select one outside the project.
func resolveLogDirectory(projectRoot string, config config, options Options) (string, error) {
	if options.LogDirectory != "" {
		return disk.ResolveInside(disk.Dir(options.Dir).GetAbsolutePath(options.LogDirectory), options.Name)
	}
	directory, err := disk.ResolveInside(projectRoot, filepath.Join(config.logDirectory, options.Name))
	if err != nil {
		return "", fmt.Errorf("invalid logging.directory %q: %w; pass --log-dir to log outside the project", config.logDirectory, err)
	}
	return directory, nil
}

// createLogFile creates a log in directory, and removes the oldest logs so that maxFileCount remain.
func createLogFile(directory string, maxFileCount int) (*os.File, error) {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return nil, err
	}
	if err := addGitignoreRules(directory); err != nil {
		return nil, err
	}
	removeOldLogs(directory, maxFileCount-1)
	for timestamp := time.Now().UTC(); ; timestamp = timestamp.Add(time.Millisecond) {
		name := "session-" + strings.Replace(timestamp.Format("2006-01-02T15-04-05.000Z"), ".", "-", 1) + ".jsonl"
		file, err := os.OpenFile(filepath.Join(directory, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

func addGitignoreRules(directory string) error {
	existing, err := disk.ReadFile(disk.Dir(directory), ".gitignore", maxGitignoreSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read .gitignore in %s: %w", directory, err)
	}
	if strings.Contains(string(existing), logFilePattern) {
		return nil
	}
	rules := strings.TrimLeft(string(existing)+"\n", "\n") + gitignoreRules
	return disk.WriteFileInside(directory, ".gitignore", []byte(rules))
}

func removeOldLogs(directory string, retainedCount int) {
	names, _ := fs.Glob(os.DirFS(directory), logFilePattern) // Sorted by name, and therefore by time.
	for _, name := range names[:max(0, len(names)-retainedCount)] {
		_ = os.Remove(filepath.Join(directory, name)) // The next run retries.
	}
}
