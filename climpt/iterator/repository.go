package iterator

import (
	"cmp"
	"context"
	"fmt"

	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

// selectRepository returns the repository of the run's issues, and a description of its source.
// It does not use gh's own selection, which prefers the remote "upstream" of a fork.
func selectRepository(ctx context.Context, tree *git.WorkTree, options Options) (repository github.Repository, source string, err error) {
	remoteRepository, remoteName, remoteErr := readRemoteRepository(ctx, tree, options.Env)
	if options.Repo == "" {
		if remoteErr != nil {
			return github.Repository{}, "", fmt.Errorf("cannot determine the repository: %w; pass --repo HOST/OWNER/NAME", remoteErr)
		}
		return remoteRepository, "the remote " + remoteName, nil
	}
	repository, err = github.ParseRepository(options.Repo)
	if err != nil {
		return github.Repository{}, "", err
	}
	configuredHost := subprocess.Env(options.Env).GetVariable("GH_HOST")
	repository.Host = cmp.Or(repository.Host, remoteRepository.Host, configuredHost, github.DefaultHost)
	return repository, "--repo", nil
}

func readRemoteRepository(ctx context.Context, tree *git.WorkTree, env subprocess.Env) (repository github.Repository, remoteName string, err error) {
	remoteName, remoteURL, err := tree.ReadRemote(ctx)
	if err != nil {
		return github.Repository{}, "", err
	}
	repository, err = github.ResolveRemoteURL(ctx, env, remoteURL)
	if err != nil {
		return github.Repository{}, "", fmt.Errorf("the URL of the remote %s %w", remoteName, err)
	}
	return repository, remoteName, nil
}
