package github

import "testing"

func TestResolveRemoteURL(t *testing.T) {
	tests := []struct{ name, remoteURL, expected string }{ // expected is "" for an error
		{"HTTPS", "https://github.com/o/r.git", "github.com/o/r"},
		{"credentials and trailing slash", "https://u:p@Git.Example.test/o/r/", "git.example.test/o/r"},
		{"HTTPS port", "https://git.example.test:8443/o/r", "git.example.test:8443/o/r"},
		{"default HTTPS port", "https://git.example.test:443/o/r", "git.example.test/o/r"},
		{"scp syntax", "git@git.example.test:o/r.js.git", "git.example.test/o/r.js"},
		{"scp syntax with an absolute path", "git.example.test:/o/r", "git.example.test/o/r"},
		{"SSH port", "ssh://git@git.example.test:2222/o/r.git", "git.example.test/o/r"},
		{"SSH over the HTTPS port", "ssh://git@ssh.github.com:443/o/r.git", "github.com/o/r"},
		{"local path", "../o/r", ""},
		{"Windows path", "C:/o/r", ""},
		{"file URL", "file:///o/r", ""},
		{"no owner", "https://git.example.test/r", ""},
		{"nested path", "https://git.example.test/a/o/r", ""},
		{"host is a flag", "ssh://-oOption/o/r", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository, err := ResolveRemoteURL(t.Context(), nil, test.remoteURL)
			actual := repository.String()
			if err != nil {
				actual = ""
			}
			if actual != test.expected {
				t.Errorf("ResolveRemoteURL(%q) = %q, %v; expected %q", test.remoteURL, actual, err, test.expected)
			}
		})
	}
}
