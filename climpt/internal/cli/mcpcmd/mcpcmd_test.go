package mcpcmd

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const testToken = "token-for-tests"

func TestResolveListenAddress(t *testing.T) {
	tests := []struct {
		name, addressFlag, token string
		expected, expectedError  string
	}{
		{name: "port", addressFlag: "8080", expected: "127.0.0.1:8080"},
		{name: "empty host", addressFlag: ":0", expected: "127.0.0.1:0"},
		{name: "empty host with token", addressFlag: ":80", token: testToken, expected: "127.0.0.1:80"},
		{name: "localhost", addressFlag: "localhost:80", expected: "localhost:80"},
		{name: "IPv6 loopback", addressFlag: "[::1]:80", expected: "[::1]:80"},
		{name: "all interfaces with token", addressFlag: "0.0.0.0:80", token: testToken, expected: "0.0.0.0:80"},
		{name: "all interfaces", addressFlag: "0.0.0.0:80", expectedError: tokenVariable},
		{name: "all IPv6 interfaces", addressFlag: "[::]:80", expectedError: tokenVariable},
		{name: "host name", addressFlag: "localhost.example.com:80", expectedError: tokenVariable},
		{name: "empty", addressFlag: "", expectedError: "expected PORT or HOST:PORT"},
		{name: "no port", addressFlag: "localhost", expectedError: "expected PORT or HOST:PORT"},
		{name: "port out of range", addressFlag: "65536", expectedError: "0 to 65535"},
		{name: "URL", addressFlag: "http://localhost:80", expectedError: "expected PORT or HOST:PORT"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			address, err := resolveListenAddress(test.addressFlag, test.token)
			if address != test.expected {
				t.Errorf("resolveListenAddress(%q, %q) = %q, %v; expected %q", test.addressFlag, test.token, address, err, test.expected)
			}
			if test.expectedError != "" {
				fixture.AssertContains(t, fmt.Sprint(err), test.expectedError)
			}
		})
	}
}

func TestHTTPRefusesTheHomeDirectory(t *testing.T) {
	home := t.TempDir()
	var stderr strings.Builder
	status := Main(t.Context(), process.Process{Program: "climpt-mcp", Args: []string{"--http", "0"}, Dir: home, Env: []string{"HOME=" + home}, Stderr: &stderr})
	if status != 1 {
		t.Errorf("exit status = %d, expected 1", status)
	}
	fixture.AssertContains(t, stderr.String(), "home directory", "--root")
}

// startHTTPServer runs climpt-mcp --http with testToken on a free loopback port.
func startHTTPServer(t *testing.T, binDirectory, root string) (command *exec.Cmd, url string) {
	t.Helper()
	command = exec.CommandContext(t.Context(), filepath.Join(binDirectory, "climpt-mcp"), "--http", "0", "--root", root)
	command.Env = []string{"HOME=" + t.TempDir(), tokenVariable + "=" + testToken + "\n"}
	stderr, err := command.StderrPipe()
	fixture.RequireNoError(t, err)
	fixture.RequireNoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // the end of t.Context kills it
	line, err := bufio.NewReader(stderr).ReadString('\n')
	fixture.RequireNoError(t, err)
	_, url, found := strings.Cut(strings.TrimSpace(line), "listening on ")
	if !found {
		t.Fatalf("stderr starts with %q, expected the URL", line)
	}
	return command, url
}

func TestHTTPServerExitsCleanlyOnSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	root := fixture.CreateProject(t, fixture.Files{}.Add("code review patch", "Review a patch", "Review."))
	command, url := startHTTPServer(t, fixture.BuildCommands(t), root)
	fixture.AssertContains(t, url, "http://127.0.0.1:", "/mcp")

	body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"query":"review"}}}`
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	fixture.RequireNoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "*/*")
	request.Header.Set("Authorization", "Bearer "+testToken)
	response, err := http.DefaultClient.Do(request)
	fixture.RequireNoError(t, err)
	responseBody, err := io.ReadAll(response.Body)
	fixture.RequireNoError(t, err)
	fixture.RequireNoError(t, response.Body.Close())
	fixture.AssertContains(t, string(responseBody), "Review a patch")

	fixture.RequireNoError(t, command.Process.Signal(syscall.SIGTERM))
	fixture.RequireNoError(t, command.Wait())
}
