package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const testToken = "token-for-tests"

type headers map[string]string

func newHTTPRequest(t testing.TB, method, url string, header headers, body io.Reader) *http.Request {
	t.Helper()
	request, err := http.NewRequest(method, url, body)
	fixture.RequireNoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	return request
}

type httpResult struct {
	status int
	header http.Header
	body   string
}

func sendRequest(t testing.TB, request *http.Request) httpResult {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return httpResult{}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return httpResult{response.StatusCode, response.Header, string(body)}
}

func postMessage(t testing.TB, address string, header headers, message string) httpResult {
	t.Helper()
	return sendRequest(t, newHTTPRequest(t, http.MethodPost, "http://"+address+HTTPPath, header, strings.NewReader(message)))
}

// openSession returns the header of the requests of a new session.
func openSession(t testing.TB, address string) headers {
	t.Helper()
	result := postMessage(t, address, nil, initializeRequest)
	sessionID := result.header.Get("Mcp-Session-Id")
	if sessionID == "" {
		t.Fatalf("initialize returned no session ID: %d %s", result.status, result.body)
	}
	return headers{"Mcp-Session-Id": sessionID}
}

func TestHTTPServesEveryRevision(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			root := createTestProject(t)
			client := connectHTTP(t, startHTTPServer(t, newTestServer(root), nil), revision)
			if negotiated := client.InitializeResult().ProtocolVersion; negotiated != revision {
				t.Errorf("negotiated revision %s, expected %s", negotiated, revision)
			}
			client.assertToolSucceeds(t, "execute", `{`+memoName+`,"stdin":"x","options":["--uv-team=a"]}`, "a none: x\n")
			client.listPromptNames(t) // waits for the first load, so that the new file is a change
			fixture.Files{}.Add("z z z", "New", "New.").Write(t, root)
			fixture.WaitUntil(t, "list_changed", func() bool { return client.promptChangeCount.Load() > 0 })
		})
	}
}

func TestHTTPAccessControl(t *testing.T) {
	server := newTestServer(createTestProject(t))
	openAddress := startHTTPServer(t, server, nil)
	tokenAddress := startHTTPServer(t, server, &HTTPOptions{Token: testToken})
	const bearer = "Bearer " + testToken
	tests := []struct {
		name, address, method, path string
		header                      headers
		expected                    int
	}{
		{"loopback", openAddress, "POST", HTTPPath, nil, 200},
		{"localhost", openAddress, "POST", HTTPPath, headers{"Host": "localhost:1"}, 200},
		{"IPv6 loopback Host", openAddress, "POST", HTTPPath, headers{"Host": "[::1]:1"}, 200},
		{"same Origin", openAddress, "POST", HTTPPath, headers{"Origin": "http://" + openAddress}, 200},
		{"foreign Origin", openAddress, "POST", HTTPPath, headers{"Origin": "https://other.example"}, 403},
		{"foreign Origin on GET", openAddress, "GET", HTTPPath, headers{"Origin": "https://other.example"}, 403},
		{"Origin with another port", openAddress, "POST", HTTPPath, headers{"Origin": "http://127.0.0.1:1"}, 403},
		{"opaque Origin", openAddress, "POST", HTTPPath, headers{"Origin": "null"}, 403},
		{"foreign Host", openAddress, "POST", HTTPPath, headers{"Host": "other.example"}, 403},
		{"foreign Host and Origin", openAddress, "POST", HTTPPath, headers{"Host": "localhost.example", "Origin": "http://localhost.example"}, 403},
		{"other path", openAddress, "POST", "/", nil, 404},
		{"token", tokenAddress, "POST", HTTPPath, headers{"Authorization": bearer}, 200},
		{"lowercase scheme", tokenAddress, "POST", HTTPPath, headers{"Authorization": "bearer " + testToken}, 200},
		{"token and the Host of a proxy", tokenAddress, "POST", HTTPPath, headers{"Authorization": bearer, "Host": "prompts.example"}, 200},
		{"token and foreign Origin", tokenAddress, "POST", HTTPPath, headers{"Authorization": bearer, "Origin": "https://other.example"}, 403},
		{"no token", tokenAddress, "POST", HTTPPath, nil, 401},
		{"no token on GET", tokenAddress, "GET", HTTPPath, nil, 401},
		{"no token on DELETE", tokenAddress, "DELETE", HTTPPath, nil, 401},
		{"wrong token", tokenAddress, "POST", HTTPPath, headers{"Authorization": bearer + "x"}, 401},
		{"empty token", tokenAddress, "POST", HTTPPath, headers{"Authorization": "Bearer "}, 401},
		{"wrong scheme", tokenAddress, "POST", HTTPPath, headers{"Authorization": "Basic " + testToken}, 401},
		{"health check without token", tokenAddress, "GET", healthPath, nil, 200},
		{"oversized header", openAddress, "POST", HTTPPath, headers{"X-Padding": strings.Repeat("x", 2*maxHeaderSize)}, 431},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			request := newHTTPRequest(t, test.method, "http://"+test.address+test.path, test.header, strings.NewReader(formatPing(1)))
			result := sendRequest(t, request)
			if result.status != test.expected {
				t.Errorf("%s %s with %.100v = %d %q, expected %d", test.method, test.path, test.header, result.status, result.body, test.expected)
			}
			if test.expected == http.StatusUnauthorized {
				fixture.AssertContains(t, result.header.Get("WWW-Authenticate"), "Bearer")
			}
		})
	}
}

func TestHandlerWithoutTokenRefusesOtherInterfaces(t *testing.T) {
	handler := newTestServer(createTestProject(t)).NewHTTPHandler(nil)
	defer handler.Close()
	// No socket is involved: the context only states the address that accepted the connection.
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP("192.0.2.1")})
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/mcp", strings.NewReader(formatPing(1))))
	if recorder.Code != http.StatusForbidden {
		t.Errorf("status = %d, expected 403", recorder.Code)
	}
}

func TestHTTPRequestSizeLimit(t *testing.T) {
	const limit = 1000
	address := startHTTPServer(t, newTestServer(createTestProject(t)), &HTTPOptions{MaxRequestSize: limit})
	bodyAtLimit := fmt.Sprintf("%*s", limit, formatPing(1))
	tests := []struct {
		name     string
		body     io.Reader
		expected int
	}{
		{"at the limit", strings.NewReader(bodyAtLimit), 200},
		{"over the limit", strings.NewReader(bodyAtLimit + " "), 413},
		{"chunked over the limit", io.MultiReader(strings.NewReader(bodyAtLimit + " ")), 413},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := sendRequest(t, newHTTPRequest(t, http.MethodPost, "http://"+address+HTTPPath, nil, test.body))
			if result.status != test.expected {
				t.Errorf("status = %d %q, expected %d", result.status, result.body, test.expected)
			}
		})
	}
}

func dialServer(t *testing.T, address string) net.Conn {
	t.Helper()
	connection, err := net.Dial("tcp", address)
	fixture.RequireNoError(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	fixture.RequireNoError(t, connection.SetDeadline(time.Now().Add(30*time.Second)))
	return connection
}

func TestHTTPClosesConnectionWithSlowHeader(t *testing.T) {
	address := startHTTPServer(t, newTestServer(createTestProject(t)), &HTTPOptions{HeaderTimeout: 50 * time.Millisecond})
	connection := dialServer(t, address)
	fmt.Fprint(connection, "POST /mcp HTTP/1.1\r\nHost: localhost\r\n")
	if _, err := io.ReadAll(connection); err != nil {
		t.Errorf("the server did not close the connection: %v", err)
	}
}

func TestHTTPSessionExpires(t *testing.T) {
	const timeout = 20 * time.Millisecond
	address := startHTTPServer(t, newTestServer(createTestProject(t)), &HTTPOptions{SessionTimeout: timeout})
	session := openSession(t, address)
	fixture.WaitUntil(t, "status 404", func() bool {
		time.Sleep(2 * timeout) // each request restarts the timeout
		return postMessage(t, address, session, formatPing(1)).status == http.StatusNotFound
	})
}

func TestHTTPSessionWithOpenStreamDoesNotExpire(t *testing.T) {
	const timeout = time.Second
	address := startHTTPServer(t, newTestServer(createTestProject(t)), &HTTPOptions{SessionTimeout: timeout})
	client := connectHTTP(t, address, "2025-11-25")
	time.Sleep(2 * timeout)
	client.assertToolSucceeds(t, "search", `{"query":"memo"}`, memoName)
}

func TestHTTPServesWithoutSessionPastTheLimit(t *testing.T) {
	address := startHTTPServer(t, newTestServer(createTestProject(t)), &HTTPOptions{MaxSessionCount: 1})
	openSession(t, address)
	client := connectHTTP(t, address, "2025-11-25")
	if client.ID() != "" {
		t.Errorf("the second client has session %q, expected none", client.ID())
	}
	client.assertToolSucceeds(t, "search", `{"query":"memo"}`, memoName)
}

func TestHTTPParseErrorAndBatch(t *testing.T) {
	address := startHTTPServer(t, newTestServer(createTestProject(t)), nil)
	session := openSession(t, address)
	result := postMessage(t, address, session, "{oops")
	if summary := summarizeResponse(t, []byte(result.body)); summary != ":-32700" {
		t.Errorf("response to invalid JSON = %s, expected error -32700 without an id", result.body)
	}
	result = postMessage(t, address, session, "["+formatPing(1)+","+formatPing(2)+"]")
	fixture.AssertContains(t, result.body, `"id":1,"result"`, `"id":2,"result"`)
}

// startBlockedCall returns when a call of the tool "block" with id 1 is in progress on a new handler.
func startBlockedCall(t *testing.T) (call blockedCall) {
	t.Helper()
	call.handler = newTestServer(createTestProject(t)).NewHTTPHandler(nil)
	httpServer := httptest.NewServer(call.handler)
	t.Cleanup(httpServer.Close)
	t.Cleanup(call.handler.Close)
	var started chan struct{}
	started, call.release = addBlockingTool(call.handler.sdkServer)
	call.address = httpServer.Listener.Addr().String()
	call.session = openSession(t, call.address)
	call.result = make(chan httpResult, 1)
	go func() { call.result <- postMessage(t, call.address, call.session, formatToolCall(1, "block", "{}")) }()
	<-started
	return call
}

type blockedCall struct {
	handler *HTTPHandler
	address string
	session headers
	release chan struct{}
	result  chan httpResult
}

func TestHTTPCancelledRequestGetsNoResponse(t *testing.T) {
	call := startBlockedCall(t)
	postMessage(t, call.address, call.session, formatCancellation(1))
	fixture.AssertNotContains(t, (<-call.result).body, "jsonrpc")
	fixture.AssertContains(t, postMessage(t, call.address, call.session, formatPing(2)).body, `"id":2,"result"`)
}

func TestCloseEndsStreamsAndCompletesCalls(t *testing.T) {
	call := startBlockedCall(t)
	stream, err := http.DefaultClient.Do(newHTTPRequest(t, http.MethodGet, "http://"+call.address+HTTPPath, call.session, nil))
	fixture.RequireNoError(t, err)
	go call.handler.Close()
	_, err = io.Copy(io.Discard, stream.Body)
	fixture.RequireNoError(t, err)
	fixture.RequireNoError(t, stream.Body.Close())

	close(call.release)
	fixture.AssertContains(t, (<-call.result).body, "released")
	fixture.WaitUntil(t, "status 503", func() bool {
		return postMessage(t, call.address, call.session, formatPing(2)).status == http.StatusServiceUnavailable
	})
}

func TestServeListenerDrainsRequests(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.RequireNoError(t, err)
	server := newTestServer(createTestProject(t))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	serveErrors := make(chan error, 1)
	go func() { serveErrors <- server.ServeListener(ctx, listener, nil) }()
	address := listener.Addr().String()
	connectHTTP(t, address, "2025-11-25") // holds a GET stream
	connectHTTP(t, address, "2026-07-28") // holds a subscription

	// Status 100 shows that the handler is reading the body.
	body := formatToolCall(1, "search", `{"query":"memo"}`)
	connection := dialServer(t, address)
	fmt.Fprintf(connection, "POST /mcp HTTP/1.1\r\nHost: localhost\r\nAccept: */*\r\nContent-Type: application/json\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	reader := bufio.NewReader(connection)
	_, err = reader.ReadString('\n')
	fixture.RequireNoError(t, err)
	cancel()
	fixture.WaitUntil(t, "the listener to close", func() bool {
		return listener.(*net.TCPListener).SetDeadline(time.Time{}) != nil
	})
	fmt.Fprint(connection, body)
	response, err := io.ReadAll(reader)
	fixture.RequireNoError(t, err)
	fixture.AssertContains(t, string(response), "200 OK", memoName)
	fixture.RequireNoError(t, <-serveErrors)
}

func TestHTTPRefusesInputFiles(t *testing.T) {
	client := connectHTTP(t, startHTTPServer(t, newTestServer(createTestProject(t)), nil), "")
	text, isError := client.callTool(t, "execute", `{`+memoName+`,"options":["-f=notes.txt","--uv-team=a"]}`)
	if !isError {
		t.Errorf("execute with -f = %q, expected an error", text)
	}
	fixture.AssertContains(t, text, "-f")
	text, err := client.getPromptText(t, memoPromptName, map[string]string{"file": "notes.txt", "team": "a"})
	if err == nil {
		t.Errorf("prompts/get with a file = %q, expected an error", text)
	}
}
