package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

// DefaultHost is the host of a repository for which nothing specifies one.
const DefaultHost = "github.com"

// Repository identifies a repository on a GitHub host.
type Repository struct {
	Host  string // may include a port
	Owner string
	Name  string
}

// GetFullName returns OWNER/NAME.
func (r Repository) GetFullName() string { return r.Owner + "/" + r.Name }

// String returns HOST/OWNER/NAME.
func (r Repository) String() string { return r.Host + "/" + r.GetFullName() }

// ParseRepository parses HOST/OWNER/NAME, or OWNER/NAME with an empty Host.
func ParseRepository(text string) (Repository, error) {
	pattern := regexp.MustCompile(`^(?:(\w[\w.-]*(?::\d+)?)/)?(\w[\w.-]*)/([\w.-]*[\w-][\w.-]*)$`)
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return Repository{}, fmt.Errorf("must be OWNER/NAME or HOST/OWNER/NAME, got %q", text)
	}
	return Repository{Host: normalizeHost(match[1]), Owner: match[2], Name: match[3]}, nil
}

func normalizeHost(host string) string {
	host = strings.ToLower(host)
	if host == "ssh."+DefaultHost || host == "www."+DefaultHost {
		return DefaultHost
	}
	return host
}

// ResolveRemoteURL returns the repository of a git remote. The ssh on the PATH of
// env resolves a host alias. The error omits remoteURL, which may contain a token.
func ResolveRemoteURL(ctx context.Context, env subprocess.Env, remoteURL string) (Repository, error) {
	errUnrecognized := errors.New("does not have the form HOST/OWNER/NAME")
	if !strings.Contains(remoteURL, "://") { // The scp syntax, [USER@]HOST:PATH.
		host, path, found := strings.Cut(remoteURL, ":")
		if !found || strings.Contains(host, "/") || len(host) == 1 { // One letter is a Windows drive.
			return Repository{}, errUnrecognized
		}
		remoteURL = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(remoteURL)
	if err != nil {
		return Repository{}, errUnrecognized
	}
	host := parsed.Hostname()
	if parsed.Scheme == "https" && parsed.Port() != "443" { // The port of any other protocol is not the API's.
		host = parsed.Host
	}
	fullName := strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")
	repository, err := ParseRepository(host + "/" + fullName)
	if err != nil || repository.Host == "" {
		return Repository{}, errUnrecognized
	}
	if strings.Contains(parsed.Scheme, "ssh") && repository.Host != DefaultHost {
		repository.Host = normalizeHost(resolveSSHAlias(ctx, env, host))
	}
	return repository, nil
}

// resolveSSHAlias returns the HostName that the SSH configuration gives for alias, or else alias.
func resolveSSHAlias(ctx context.Context, env subprocess.Env, alias string) string {
	ssh, err := env.FindProgram("ssh", "", "")
	if err != nil {
		return alias
	}
	settings, err := ssh.CaptureOutput(ctx, "", "-G", alias) // It prints the settings without connecting.
	if err != nil {
		return alias
	}
	for line := range strings.Lines(string(settings)) {
		if host, found := strings.CutPrefix(line, "hostname "); found {
			return strings.TrimSpace(host)
		}
	}
	return alias
}
