package repository

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// serverProcess is a running climpt-mcp.
type serverProcess struct {
	b       *testing.B
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
}

func startServer(b *testing.B, project benchmarkProject) *serverProcess {
	b.Helper()
	command := exec.Command(filepath.Join(project.binaryDirectory, "climpt-mcp"), "--root", project.root)
	stdout, err := command.StdoutPipe()
	fixture.RequireNoError(b, err)
	stdin, err := command.StdinPipe()
	fixture.RequireNoError(b, err)
	fixture.RequireNoError(b, command.Start())
	server := &serverProcess{b: b, command: command, stdin: stdin, stdout: bufio.NewReader(stdout)}
	server.sendRequest("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}`, "result")
	return server
}

// sendRequest waits for the response, which must contain expected.
func (s *serverProcess) sendRequest(method, params, expected string) {
	fmt.Fprintf(s.stdin, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
	response, err := s.stdout.ReadString('\n')
	if !strings.Contains(response, expected) {
		s.b.Fatalf("%s: response %.200q, error %v; expected %q", method, response, err, expected)
	}
}

func (s *serverProcess) stopServer() {
	fixture.RequireNoError(s.b, s.stdin.Close())
	fixture.RequireNoError(s.b, s.command.Wait())
}

func benchmarkServer(b *testing.B, project benchmarkProject, words []string, query string, readAll func()) {
	b.Helper()
	searchParams := fmt.Sprintf(`{"name":"search","arguments":{"query":%q}}`, query)
	executeParams := fmt.Sprintf(`{"name":"execute","arguments":{"c1":%q,"c2":%q,"c3":%q,"stdin":"MARK","variables":{"topic":"x"}}}`, words[0], words[1], words[2])
	benchmarkAgainstBaseline(b, "mcp-first-search", func() {
		server := startServer(b, project)
		server.sendRequest("tools/call", searchParams, "score")
		server.stopServer()
	}, readAll)

	server := startServer(b, project)
	defer server.stopServer()
	sendPing := func() { server.sendRequest("ping", "{}", "result") }
	benchmarkAgainstBaseline(b, "mcp-search", func() { server.sendRequest("tools/call", searchParams, "score") }, sendPing)
	benchmarkAgainstBaseline(b, "mcp-execute", func() { server.sendRequest("tools/call", executeParams, "MARK") }, sendPing)

	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.command.Process.Pid)) // Only Linux has it.
	peak := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)
	if peak == nil {
		return
	}
	b.Run("mcp-memory", func(b *testing.B) {
		kibibytes, err := strconv.ParseFloat(string(peak[1]), 64)
		fixture.RequireNoError(b, err)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(kibibytes/1024, "peak-MB")
	})
}
