package packages

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

const githubURLPrefix = "https://github.com/"

// The message omits the URL, so that the secret reaches no log.
var errCredentialsInURL = errors.New("the URL contains a password or token, which would be committed with the project: " +
	"remove it, and configure a credential helper instead (git help credentials)")

func validateURL(url string) error {
	if containsCredentials(url) {
		return errCredentialsInURL
	}
	if transport := getHelperTransport(url); transport == "ext" || transport == "fd" {
		return fmt.Errorf("the transport %s:: is refused, because it gives a manifest access to commands or open files", transport)
	}
	host := getAuthority(url)
	host = host[strings.LastIndexByte(host, '@')+1:]
	if strings.HasPrefix(url, "-") || strings.HasPrefix(host, "-") {
		return fmt.Errorf(`invalid URL %q: the URL and its host must not start with "-"`, url)
	}
	if strings.ContainsFunc(url, unicode.IsControl) {
		return fmt.Errorf("invalid URL %q: must not contain a control character", url)
	}
	return nil
}

// getHelperTransport returns the lower-case name of the remote helper that git may select for url, or "".
func getHelperTransport(url string) string {
	transport, rest, _ := strings.Cut(url, ":")
	if strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "//") {
		return strings.ToLower(transport)
	}
	return ""
}

// getAuthority returns the "user@host:port" part of a URL, or "" for a local path.
func getAuthority(url string) string {
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		authority, _, _ := strings.Cut(rest, "/")
		return authority
	}
	if isLocalPath(url) {
		return ""
	}
	authority, _, _ := strings.Cut(url, ":")
	return authority
}

// isLocalPath applies git's rule: a URL has a colon before its first slash.
func isLocalPath(url string) bool {
	beforeSlash, _, _ := strings.Cut(url, "/")
	return !strings.Contains(beforeSlash, ":") || filepath.VolumeName(url) != ""
}

func containsCredentials(url string) bool {
	if isLocalPath(url) {
		return false
	}
	_, afterScheme, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		// user:password@host:path. A single colon is host:path.
		beforeSlash, _, _ := strings.Cut(url, "/")
		userInfo, afterUserInfo, _ := strings.Cut(beforeSlash, "@")
		return strings.Contains(userInfo, ":") && strings.Contains(afterUserInfo, ":")
	}
	authority := getAuthority(url)
	separatorIndex := strings.LastIndexByte(authority, '@')
	if separatorIndex < 0 {
		// A password with an unescaped "/" ends the authority early, and reads as an invalid port.
		_, port, _ := strings.Cut(authority[strings.LastIndexByte(authority, ']')+1:], ":")
		return !containsOnly(port, unicode.IsDigit) && strings.Contains(afterScheme, "@") && !strings.HasPrefix(url, "file://")
	}
	userInfo := authority[:separatorIndex]
	// GitHub and GitLab accept an access token as the user name.
	for _, tokenPrefix := range []string{"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-"} {
		if strings.HasPrefix(userInfo, tokenPrefix) {
			return true
		}
	}
	return strings.Contains(userInfo, ":")
}

// isGitHubShorthand reports whether url has the form OWNER/REPO.
func isGitHubShorthand(url string) bool {
	isOwnerCharacter := func(character rune) bool {
		return isASCIIAlphanumeric(character) || character == '-' || character == '_'
	}
	isRepositoryCharacter := func(character rune) bool {
		return isOwnerCharacter(character) || character == '.'
	}
	owner, repository, _ := strings.Cut(url, "/")
	if owner == "" || owner[0] == '-' || strings.Trim(repository, ".") == "" {
		return false
	}
	return containsOnly(owner, isOwnerCharacter) && containsOnly(repository, isRepositoryCharacter)
}

// resolveURL returns the URL to pass to git. A relative path starts at baseDirectory.
func resolveURL(url, baseDirectory string) string {
	if isGitHubShorthand(url) {
		return githubURLPrefix + url
	}
	if isLocalPath(url) && !filepath.IsAbs(url) {
		return filepath.Join(baseDirectory, url)
	}
	return url
}
