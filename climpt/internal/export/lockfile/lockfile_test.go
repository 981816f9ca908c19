package lockfile_test

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
)

func TestRead(t *testing.T) {
	const digest = "87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"
	if actual := lockfile.ComputeDigest([]byte("a\r\n")); actual != digest {
		t.Fatalf("the digest of a CRLF line is %s, expected that of the LF line, %s", actual, digest)
	}
	lock := lockfile.Lock{"a/b  c.md": digest}
	valid := string(lock.Format())
	tests := []struct {
		name, content string
		expected      lockfile.Lock
		expectedError string
	}{
		{"as written", valid, lock, ""},
		{"BOM and CRLF", "\ufeff" + strings.ReplaceAll(valid, "\n", "\r\n"), lock, ""},
		{"merge conflict", valid + "<<<<<<< HEAD\n=======\n", lock, ":4:1: expected a SHA-256 digest"},
		{"parent directory", valid + digest + "  a/../../b\n", lock, ":4:1: path"},
		{"backslash", valid + digest + `  a/..\..\b`, lock, ":4:1: path"},
		{"later version", "version 2\n" + digest + "  a\n", nil, ":1:1: unsupported version 2"},
		{"no version", digest + "  a\n", nil, `:1:1: expected "version 1"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			actual, diagnostics := lockfile.Read(breakdown.NewFileTreeFS(fstest.MapFS{lockfile.Path: {Data: []byte(test.content)}}))
			if !maps.Equal(actual, test.expected) {
				t.Errorf("%q gave %q, expected %q", test.content, actual, test.expected)
			}
			message := diagnostics.Error()
			if !strings.Contains(message, test.expectedError) || (message == "") != (test.expectedError == "") {
				t.Errorf("%q gave the error %q, expected %q", test.content, message, test.expectedError)
			}
		})
	}
}
