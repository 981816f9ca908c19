// Package github reads and writes issues and projects through the gh command.
// An incomplete or malformed response is an error, never an empty result.
package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

const (
	callTimeout           = 5 * time.Minute
	exitStatusNotLoggedIn = 4
)

// Client runs gh for one repository.
type Client struct {
	repository Repository
	gh         subprocess.Program
}

// NewClient finds gh, and directs every call to the host of repository. Closing kill kills a running call.
func NewClient(env subprocess.Env, directory string, repository Repository, kill <-chan struct{}) (*Client, error) {
	configuredHost := env.GetVariable("GH_HOST")
	if configuredHost != "" && !strings.EqualFold(configuredHost, repository.Host) {
		// gh sends these to any host, but they were set for configuredHost.
		env = env.OmitVariables("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
	}
	env = env.OmitVariables("CLICOLOR_FORCE", "GH_FORCE_TTY") // They add color codes to JSON.
	env = env.OmitVariables("GH_HOST", "GH_REPO")
	env = append(env, "GH_HOST="+repository.Host)
	gh, err := env.FindProgram("gh", directory, "install the GitHub CLI, then run 'gh auth login'")
	if err != nil {
		return nil, err
	}
	gh.Kill = kill
	return &Client{repository: repository, gh: gh}, nil
}

// ReadCurrentName returns the repository's OWNER/NAME, which differs from that of its URL after a rename or a transfer.
func (c *Client) ReadCurrentName(ctx context.Context) (string, error) {
	type restRepository struct {
		FullName string `json:"full_name"`
	}
	responses, err := readPages[restRepository](ctx, c, "api", "repos/"+c.repository.GetFullName())
	if err != nil {
		return "", err
	}
	return cmp.Or(responses[0].FullName, c.repository.GetFullName()), nil
}

func (c *Client) runGH(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	output, err := c.gh.CaptureOutput(ctx, stdin, args...)
	exitError, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return output, err
	}
	if exitError.ExitCode() == exitStatusNotLoggedIn {
		return nil, fmt.Errorf("gh is not logged in: run 'gh auth login --hostname %s'", c.repository.Host)
	}
	if strings.Contains(err.Error(), "HTTP 401") {
		return nil, fmt.Errorf("%w: run 'gh auth login --hostname %s'", err, c.repository.Host)
	}
	return nil, err
}

// readPages returns the JSON values that gh prints. There is at least one.
func readPages[Page any](ctx context.Context, client *Client, args ...string) ([]Page, error) {
	output, err := client.runGH(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	var pages []Page
	decoder := json.NewDecoder(bytes.NewReader(output))
	for {
		var page Page
		err := decoder.Decode(&page)
		if errors.Is(err, io.EOF) && len(pages) > 0 {
			return pages, nil
		}
		if err != nil {
			return nil, fmt.Errorf("gh %s: invalid JSON response: %w", args[0], err)
		}
		pages = append(pages, page)
	}
}
