// Package git reads the state of a work tree, locks it, and creates linked work trees.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

// WorkTree is a git work tree.
type WorkTree struct {
	Root string // absolute
	git  subprocess.Program
}

// OpenWorkTree returns the work tree that contains directory, and the path of directory relative to its root.
func OpenWorkTree(ctx context.Context, env subprocess.Env, directory string) (tree *WorkTree, prefix string, err error) {
	program, err := env.FindProgram("git", directory, "install it")
	if err != nil {
		return nil, "", err
	}
	tree = &WorkTree{git: program}
	root, err := tree.runGit(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, "", fmt.Errorf("%s is not in a git work tree: run 'git init', or change to a repository: %w", directory, err)
	}
	prefix, err = tree.runGit(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return nil, "", err
	}
	return newWorkTree(program, filepath.Clean(root)), prefix, nil
}

func newWorkTree(program subprocess.Program, root string) *WorkTree {
	program.Dir = root
	return &WorkTree{Root: root, git: program}
}

// runGit returns the stdout of git without its final newline.
func (t *WorkTree) runGit(ctx context.Context, args ...string) (string, error) {
	output, err := t.git.CaptureOutput(ctx, "", args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// AcquireLock locks the work tree until release is called or the process exits.
func (t *WorkTree) AcquireLock(ctx context.Context) (release func() error, err error) {
	gitDirectory, err := t.runGit(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(gitDirectory, "climpt-iterator.lock"))
	acquired, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !acquired {
		return nil, fmt.Errorf("another run has locked %s: wait for it to exit, or use --worktree", t.Root)
	}
	return lock.Unlock, nil
}

// OpenLinkedWorkTree returns the linked work tree for goalKey, and creates it from HEAD if it does not exist.
func (t *WorkTree) OpenLinkedWorkTree(ctx context.Context, goalKey string) (*WorkTree, error) {
	directory := filepath.Join(t.Root+".worktrees", goalKey)
	if _, err := os.Stat(filepath.Join(directory, ".git")); err != nil {
		if err := t.addLinkedWorkTree(ctx, directory, "climpt/"+goalKey); err != nil {
			return nil, err
		}
	}
	linked, _, err := OpenWorkTree(ctx, t.git.Env, directory)
	return linked, err
}

func (t *WorkTree) addLinkedWorkTree(ctx context.Context, directory, branch string) error {
	if _, err := t.runGit(ctx, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch); err != nil {
		_, err := t.runGit(ctx, "worktree", "add", "-b", branch, directory, "HEAD")
		return err
	}
	_, _ = t.runGit(ctx, "worktree", "remove", directory) // A deleted directory may still be registered.
	_, err := t.runGit(ctx, "worktree", "add", directory, branch)
	return err
}

// ReadRemote returns the name and the URL of the current branch's remote, or else of origin.
func (t *WorkTree) ReadRemote(ctx context.Context) (name, url string, err error) {
	name = "origin"
	// These fail for a detached HEAD, and for a branch without an upstream.
	branch, _ := t.runGit(ctx, "branch", "--show-current")
	branchRemote, _ := t.runGit(ctx, "config", "--get", "branch."+branch+".remote")
	if branchRemote != "" && branchRemote != "." { // "." is the local repository.
		name = branchRemote
	}
	// This applies insteadOf, also to a name that is a URL, and uses no network.
	url, err = t.runGit(ctx, "ls-remote", "--get-url", "--", name)
	if err == nil && url == name && !strings.Contains(url, ":") {
		err = fmt.Errorf("the remote %q does not exist", name)
	}
	return name, url, err
}

// IsTracked reports whether the index has the file at the absolute path.
func (t *WorkTree) IsTracked(ctx context.Context, path string) bool {
	_, err := t.runGit(ctx, "--literal-pathspecs", "ls-files", "--error-unmatch", "--", path)
	return err == nil
}

// ListCommits returns the short hash and subject of each commit in base..HEAD, oldest first. base may be "".
func (t *WorkTree) ListCommits(ctx context.Context, base string) ([]string, error) {
	output, err := t.runLog(ctx, base, "--reverse", "--format=%h %s")
	return splitRecords(output, '\n'), err
}

// runLog runs git log over base..HEAD. Either end may be missing.
func (t *WorkTree) runLog(ctx context.Context, base string, options ...string) (string, error) {
	args := append([]string{"log", "--no-show-signature", "--ignore-missing"}, options...)
	args = append(args, "HEAD")
	if base != "" {
		args = append(args, "^"+base)
	}
	return t.runGit(ctx, append(args, "--")...)
}

// splitRecords returns the non-empty records of output.
func splitRecords(output string, terminator rune) []string {
	return strings.FieldsFunc(output, func(character rune) bool { return character == terminator })
}
