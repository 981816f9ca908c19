package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const (
	initializeRequest = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	handshakeLines    = initializeRequest + "\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
	memoName          = `"c1":"docs","c2":"write_up","c3":"memo"`
	memoDirectory     = ".agent/climpt/prompts/docs/write_up/memo"
)

const memoPrompt = `---
c1: docs
c2: write_up
c3: memo
description: Write a <memo>
options: {edition: [default, brief], stdin: true, file: true}
uv:
  - team: The owning team
  - file: A variable with the name of a prompt argument
defaults: {file: none}
---
{uv-team} {uv-file}: {input_text}`

// createTestProject returns the root of a project whose parent directory has secret.md.
func createTestProject(t *testing.T) string {
	t.Helper()
	root := filepath.Join(fixture.CreateProject(t, fixture.Files{"secret.md": "TOPSECRET"}), "project")
	fixture.Files{
		"notes.txt":                                       "from a file",
		memoDirectory + "/f_default.md":                   memoPrompt,
		memoDirectory + "/f_brief.md":                     "Brief {uv-words}",
		memoDirectory + "/f_brief_short.md":               "Short",
		fixture.FormatPromptPath("bad open quote"):        "---\nc1: x\nc1: [\n",
		".agent/ops/prompts/keys/rotate/all/f_default.md": fixture.FormatPrompt("keys rotate all", "Rotate keys", "Rotate."),
	}.Write(t, root)
	return root
}

func newTestServer(root string) *Server {
	return NewServer(climpt.Open(root, nil), nil)
}

// testClient is a session of the SDK's client.
type testClient struct {
	*sdk.ClientSession
	promptChangeCount atomic.Int32
}

// connectClient connects over transport. revision is "" for the latest one.
func connectClient(t testing.TB, transport sdk.Transport, revision string) *testClient {
	t.Helper()
	client := &testClient{}
	sdkClient := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		PromptListChangedHandler: func(context.Context, *sdk.PromptListChangedRequest) { client.promptChangeCount.Add(1) },
	})
	session, err := sdkClient.Connect(context.Background(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	fixture.RequireNoError(t, err)
	t.Cleanup(func() { _ = session.Close() }) // the server may have stopped first
	client.ClientSession = session
	return client
}

func connectStdio(t *testing.T, server *Server) *testClient {
	t.Helper()
	serverInput, clientOutput := io.Pipe()
	clientInput, serverOutput := io.Pipe()
	serveErrors := make(chan error, 1)
	go func() { serveErrors <- server.Serve(context.Background(), serverInput, serverOutput) }()
	t.Cleanup(func() {
		if err := <-serveErrors; err != nil {
			t.Logf("Serve returned %v", err) // the client may close its input before the last response
		}
	})
	return connectClient(t, &sdk.IOTransport{Reader: clientInput, Writer: clientOutput}, "")
}

// startHTTPServer serves on a free loopback port until the test ends, and returns HOST:PORT.
func startHTTPServer(t testing.TB, server *Server, options *HTTPOptions) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.RequireNoError(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	serveErrors := make(chan error, 1)
	go func() { serveErrors <- server.ServeListener(ctx, listener, options) }()
	t.Cleanup(func() {
		cancel()
		fixture.RequireNoError(t, <-serveErrors)
	})
	return listener.Addr().String()
}

func connectHTTP(t *testing.T, address, revision string) *testClient {
	t.Helper()
	return connectClient(t, &sdk.StreamableClientTransport{Endpoint: "http://" + address + HTTPPath}, revision)
}

// callTool returns the concatenated text blocks of the result, and its isError.
func (c *testClient) callTool(t *testing.T, name, arguments string) (text string, isError bool) {
	t.Helper()
	result, err := c.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		t.Errorf("%s %s: %v", name, arguments, err)
		return "", true
	}
	var builder strings.Builder
	for _, block := range result.Content {
		builder.WriteString(block.(*sdk.TextContent).Text)
	}
	return builder.String(), result.IsError
}

// assertToolSucceeds fails the test unless the call succeeds and its text has every substring.
func (c *testClient) assertToolSucceeds(t *testing.T, name, arguments string, substrings ...string) {
	t.Helper()
	text, isError := c.callTool(t, name, arguments)
	if isError {
		t.Errorf("%s %s failed: %s", name, arguments, text)
		return
	}
	fixture.AssertContains(t, text, substrings...)
}

func (c *testClient) listPromptNames(t *testing.T) []string {
	t.Helper()
	var names []string
	for prompt, err := range c.Prompts(t.Context(), nil) {
		fixture.RequireNoError(t, err)
		names = append(names, prompt.Name)
	}
	return names
}

// getPromptText returns the text of the prompt's first message.
func (c *testClient) getPromptText(t *testing.T, name string, arguments map[string]string) (string, error) {
	t.Helper()
	result, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: name, Arguments: arguments})
	if err != nil {
		return "", err
	}
	return result.Messages[0].Content.(*sdk.TextContent).Text, nil
}

// addBlockingTool adds the tool "block", which signals started and then waits for release or cancellation.
func addBlockingTool(sdkServer *sdk.Server) (started, release chan struct{}) {
	started = make(chan struct{}, 1)
	release = make(chan struct{})
	sdk.AddTool(sdkServer, &sdk.Tool{Name: "block"}, func(ctx context.Context, _ *sdk.CallToolRequest, _ any) (*sdk.CallToolResult, any, error) {
		started <- struct{}{}
		select {
		case <-ctx.Done():
		case <-release:
		}
		return newTextResult("released"), nil, nil
	})
	return started, release
}
