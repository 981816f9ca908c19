// Package gitignore asks the system's git which files it ignores. Only git knows all the
// sources of ignore rules, and that a tracked file is never ignored.
package gitignore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// statusNoneIgnored is the exit status of git check-ignore when no path is ignored.
const statusNoneIgnored = 1

// FindIgnored returns which of the absolute paths below root git ignores. A file in a nested
// repository is ignored by that repository's rules, and also if the repository itself is ignored.
// Outside any repository nothing is ignored.
func FindIgnored(root string, paths []string) (map[string]bool, error) {
	type query struct{ subject, path string } // git's verdict on subject applies to path
	queriesByRepository := map[string][]query{}
	repositories := repositoryFinder{}
	for _, path := range paths {
		// The search ends at the repository of root, which is at or above it.
		for subject := path; len(subject) > len(root); {
			repository := repositories.findEnclosing(filepath.Dir(subject))
			if repository == "" {
				break
			}
			queriesByRepository[repository] = append(queriesByRepository[repository], query{subject: subject, path: path})
			subject = repository
		}
	}
	isIgnored := map[string]bool{}
	for repository, queries := range queriesByRepository {
		subjects := make([]string, len(queries))
		for index, query := range queries {
			// The prefix keeps a leading colon from being pathspec magic.
			subjects[index] = "./" + strings.TrimLeft(filepath.ToSlash(query.subject[len(repository):]), "/")
		}
		ignoredSubjects, err := runCheckIgnore(repository, subjects)
		if err != nil {
			return nil, err
		}
		for index, query := range queries {
			if ignoredSubjects[subjects[index]] {
				isIgnored[query.path] = true
			}
		}
	}
	return isIgnored, nil
}

// repositoryFinder maps a directory to the top of its working tree, or to "".
type repositoryFinder map[string]string

func (f repositoryFinder) findEnclosing(directory string) string {
	if repository, isKnown := f[directory]; isKnown {
		return repository
	}
	repository := ""
	if _, err := os.Lstat(filepath.Join(directory, ".git")); err == nil {
		repository = directory
	} else if parent := filepath.Dir(directory); parent != directory {
		repository = f.findEnclosing(parent)
	}
	f[directory] = repository
	return repository
}

func runCheckIgnore(repository string, subjects []string) (map[string]bool, error) {
	// core.fsmonitor names a program, and the repository's configuration is not trusted to run one.
	command := exec.Command("git", "-c", "core.fsmonitor=false", "-C", repository, "check-ignore", "--stdin", "-z")
	command.Stdin = strings.NewReader(strings.Join(subjects, "\x00") + "\x00")
	output, err := command.Output()
	if exitError, ok := errors.AsType[*exec.ExitError](err); ok {
		if exitError.ExitCode() == statusNoneIgnored {
			return nil, nil
		}
		return nil, fmt.Errorf("git check-ignore: %s", bytes.TrimSpace(exitError.Stderr))
	}
	if err != nil {
		return nil, err
	}
	ignored := map[string]bool{}
	for subject := range strings.SplitSeq(string(output), "\x00") {
		ignored[subject] = true
	}
	return ignored, nil
}
