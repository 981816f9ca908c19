package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

const minAbbreviatedIDLength = 4

var errCommitNotFound = errors.New("not found in the repository")

// revision is a commit id, which may be abbreviated.
type revision struct {
	id           string
	fullIDLength int // identifies the repository's hash algorithm
}

func newFullRevision(id string) revision { return revision{id: id, fullIDLength: len(id)} }

// resolveRef asks the remote which commit ref names. As in git, a tag takes precedence
// over a branch, and both over an abbreviated commit id.
func (g gitRunner) resolveRef(ctx context.Context, url, ref string) (revision, error) {
	lowerCaseRef := strings.ToLower(ref)
	if isObjectID(lowerCaseRef) {
		return newFullRevision(lowerCaseRef), nil
	}
	ref = cmp.Or(ref, "HEAD")
	output, err := g.readOutput(ctx, newGitCommand("ls-remote", "--", url, ref, ref+"^{}", "HEAD"))
	if err != nil {
		return revision{}, err
	}
	idsByRefName := map[string]string{}
	for line := range strings.Lines(output) {
		id, refName, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if isObjectID(id) {
			idsByRefName[refName] = id
		}
	}
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} {
		// The name with "^{}" is the commit of an annotated tag.
		id := cmp.Or(idsByRefName[prefix+ref+"^{}"], idsByRefName[prefix+ref])
		if id != "" {
			return newFullRevision(id), nil
		}
	}
	if len(ref) >= minAbbreviatedIDLength && isHexadecimal(lowerCaseRef) {
		return revision{id: lowerCaseRef, fullIDLength: cmp.Or(len(idsByRefName["HEAD"]), sha1Length)}, nil
	}
	if ref == "HEAD" {
		return revision{}, fmt.Errorf("%s has no default branch: push a commit, or name a ref", url)
	}
	return revision{}, fmt.Errorf("%s has no tag or branch %q", url, ref)
}

// fetchCommit creates the repository, fetches the revision, and returns the commit's full id.
func (g gitRunner) fetchCommit(ctx context.Context, url string, requested revision) (string, error) {
	objectFormat := "sha1"
	if requested.fullIDLength == sha256Length {
		objectFormat = "sha256"
	}
	if err := g.run(ctx, newGitCommand("init", "--quiet", "--bare", "--template=", "--object-format="+objectFormat)); err != nil {
		return "", err
	}
	isFetched := false
	if len(requested.id) == requested.fullIDLength {
		isFetched = g.fetch(ctx, "--depth=1", "--", url, requested.id) == nil
	}
	// An abbreviated id needs the whole history. So does a server that refuses
	// shallow fetches, or commits that are not the tip of a ref.
	if !isFetched {
		if err := g.fetch(ctx, "--", url, "+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*"); err != nil {
			return "", err
		}
	}
	commit, err := g.readOutput(ctx, newGitCommand("rev-parse", "--verify", "--quiet", requested.id+"^{commit}"))
	if err != nil && ctx.Err() == nil {
		return "", fmt.Errorf("commit %s: %w %s", requested.id, errCommitNotFound, url)
	}
	return commit, err
}

func (g gitRunner) fetch(ctx context.Context, args ...string) error {
	options := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if g.terminal != nil {
		options = append(options, "--progress")
	}
	return g.run(ctx, gitCommand{args: append(options, args...), showsProgress: true})
}

// findTree returns the id of the tree at directoryPath in a fetched commit.
func (g gitRunner) findTree(ctx context.Context, commit, directoryPath string) (string, error) {
	description, err := g.readOutput(ctx, gitCommand{
		args:  []string{"cat-file", "--batch-check=%(objecttype) %(objectname)"},
		stdin: strings.NewReader(commit + ":" + directoryPath + "\n"),
	})
	if err != nil {
		return "", err
	}
	tree, isTree := strings.CutPrefix(description, "tree ")
	if !isTree || !isObjectID(tree) {
		return "", fmt.Errorf("path %q is not a directory in commit %s", directoryPath, commit)
	}
	return tree, nil
}
