package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func formatPing(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id)
}

func formatToolCall(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, arguments)
}

func formatCancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// summarizeResponse returns "ID:CODE" for a response, where CODE is 0 for a result and
// ID is empty if absent; the sorted summaries in brackets for a batch; and "" for a notification.
func summarizeResponse(t *testing.T, data []byte) string {
	t.Helper()
	if data[0] == '[' {
		var elements []json.RawMessage
		fixture.RequireNoError(t, json.Unmarshal(data, &elements))
		var summaries []string
		for _, element := range elements {
			summaries = append(summaries, summarizeResponse(t, element))
		}
		slices.Sort(summaries)
		return fmt.Sprint(summaries)
	}
	var message struct {
		ID     json.RawMessage
		Method string
		Error  struct{ Code int }
	}
	fixture.RequireNoError(t, json.Unmarshal(data, &message))
	if message.Method != "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", message.ID, message.Error.Code)
}

// exchangeLines sends lines after the handshake, and returns the sorted summaries of their responses.
func exchangeLines(t *testing.T, server *Server, lines []string) []string {
	t.Helper()
	sdkServer, stop := server.startSDKServer(server.defaultView)
	defer stop()
	addBlockingTool(sdkServer)
	sdk.AddTool(sdkServer, &sdk.Tool{Name: "panic"}, func(context.Context, *sdk.CallToolRequest, any) (*sdk.CallToolResult, any, error) {
		panic("deliberate panic")
	})
	var output strings.Builder
	input := strings.NewReader("\ufeff" + handshakeLines + strings.Join(lines, "\n"))
	fixture.RequireNoError(t, sdkServer.Run(t.Context(), newStdioConnection(input, &output)))

	var summaries []string
	for line := range strings.Lines(output.String()) {
		summary := summarizeResponse(t, []byte(line))
		if summary != "" && summary != "0:0" {
			summaries = append(summaries, summary)
		}
	}
	slices.Sort(summaries)
	return summaries
}

func TestStdioResponses(t *testing.T) {
	server := newTestServer(createTestProject(t))
	blockingCall := formatToolCall(1, "block", "{}")
	const listen = `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"promptsListChanged":true}}}`
	tests := []struct {
		name     string
		lines    []string
		expected []string
	}{
		{"blank line and CRLF", []string{"\r", formatPing(1) + "\r"}, []string{"1:0"}},
		{"parse error has no id", []string{"{oops", formatPing(1)}, []string{"1:0", ":-32700"}},
		{"invalid request keeps its id", []string{`{"id":"v1"}`}, []string{`"v1":-32600`}},
		{"invalid request without an id", []string{`42`}, []string{":-32600"}},
		{"missing params", []string{`{"jsonrpc":"2.0","id":1,"method":"prompts/get"}`}, []string{"1:-32600"}},
		{"unknown tool", []string{formatToolCall(1, "absent", "{}")}, []string{"1:-32602"}},
		{"oversized line", []string{strings.Repeat("x", maxLineSize+1), formatPing(1)}, []string{"1:0", ":-32600"}},
		{"call pending at the end of input", []string{formatToolCall(1, "reload", "{}")}, []string{"1:0"}},
		{"cancelled call", []string{blockingCall, formatCancellation(1), formatPing(2)}, []string{"2:0"}},
		{"cancelled subscription", []string{listen, formatCancellation(1)}, nil},
		{"cancellation of an unknown id", []string{formatCancellation(9), formatPing(9)}, []string{"9:0"}},
		{"duplicate id", []string{blockingCall, formatPing(1), formatCancellation(1)}, []string{":-32600"}},
		{"batch", []string{"[" + formatPing(1) + "," + formatCancellation(9) + "," + formatPing(2) + "]"}, []string{"[1:0 2:0]"}},
		{"batch with an invalid element", []string{"[7," + formatPing(1) + "]"}, []string{"[1:0 :-32600]"}},
		{"batch of invalid elements", []string{"[7]"}, []string{"[:-32600]"}},
		{"batch of notifications", []string{"[" + formatCancellation(9) + "]"}, nil},
		{"batch with a cancelled call", []string{"[" + blockingCall + "," + formatPing(2) + "]", formatCancellation(1)}, []string{"[2:0]"}},
		{"empty batch", []string{"[]"}, []string{":-32600"}},
		{"unterminated batch", []string{"[" + formatPing(1)}, []string{":-32700"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			summaries := exchangeLines(t, server, test.lines)
			if !slices.Equal(summaries, test.expected) {
				t.Errorf("responses to %.200q = %q, expected %q", test.lines, summaries, test.expected)
			}
		})
	}
}

func TestPanicFailsOnlyItsRequest(t *testing.T) {
	var stderr strings.Builder
	server := NewServer(climpt.Open(createTestProject(t), nil), &Options{Stderr: &stderr})
	summaries := exchangeLines(t, server, []string{formatToolCall(1, "panic", "{}"), formatPing(2)})
	if expected := []string{"1:-32603", "2:0"}; !slices.Equal(summaries, expected) {
		t.Errorf("responses = %q, expected %q", summaries, expected)
	}
	fixture.AssertContains(t, stderr.String(), "deliberate panic")
}

func TestProblemIsLoggedOnce(t *testing.T) {
	var stderr strings.Builder
	server := NewServer(climpt.Open(createTestProject(t), nil), &Options{Stderr: &stderr})
	exchangeLines(t, server, []string{formatToolCall(1, "reload", "{}"), formatToolCall(2, "reload", "{}")})
	if count := strings.Count(stderr.String(), "bad/open/quote"); count != 1 {
		t.Errorf("stderr names the invalid file %d times, expected once:\n%s", count, &stderr)
	}
}
