package mcp

import (
	"io"
	"net/http"
	"strings"
	"time"
)

const keepaliveMessage = `{"jsonrpc":"2.0","id":"climpt-keepalive","method":"ping"}`

// keepSessionAlive pings the session of streamRequest, in process, until that request ends.
// The SDK's idle timeout counts only POST requests, so it would end the session of a client
// that is connected but inactive, and not every client initializes again after status 404.
func (h *HTTPHandler) keepSessionAlive(streamRequest *http.Request) {
	ctx := streamRequest.Context()
	const pingsPerTimeout = 4
	ticks := time.Tick(h.options.SessionTimeout / pingsPerTimeout)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		ping := streamRequest.Clone(ctx)
		ping.Method = http.MethodPost
		ping.Header.Set("Content-Type", "application/json")
		ping.Header.Set("Accept", "*/*")
		ping.Body = io.NopCloser(strings.NewReader(keepaliveMessage))
		h.sessionHandler.ServeHTTP(discardResponseWriter{}, ping)
	}
}

type discardResponseWriter struct{}

func (discardResponseWriter) Header() http.Header { return http.Header{} }

func (discardResponseWriter) Write(data []byte) (int, error) { return len(data), nil }

func (discardResponseWriter) WriteHeader(int) {}
