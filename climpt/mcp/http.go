package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// HTTPPath is the URL path of the MCP endpoint of an [HTTPHandler].
const HTTPPath = "/mcp"

const (
	healthPath = "/healthz"
	// firstSessionlessRevision is the first protocol revision without sessions. Revisions sort as strings.
	firstSessionlessRevision = "2026-07-28"

	requestTimeout        = time.Minute // for reading the header and the body
	idleConnectionTimeout = 2 * time.Minute
	drainTimeout          = 20 * time.Second
	maxHeaderSize         = 64 << 10
)

// HTTPHandler serves Streamable HTTP at /mcp, and a health check at /healthz.
type HTTPHandler struct {
	options       HTTPOptions
	sdkServer     *sdk.Server
	stopSDKServer func()
	// An SDK handler either has sessions or supports revision 2026-07-28, so both are needed.
	sessionHandler     http.Handler
	sessionlessHandler http.Handler

	streamContext context.Context // done when the notification streams must end
	cancelStreams context.CancelFunc

	closeMutex sync.RWMutex // each request holds it for reading, so that Close waits for them
	isClosed   bool
}

// NewHTTPHandler returns a handler for every protocol revision that the SDK supports.
// It watches the catalog until [HTTPHandler.Close]. options may be nil.
func (s *Server) NewHTTPHandler(options *HTTPOptions) *HTTPHandler {
	handler := &HTTPHandler{options: options.copyWithDefaults()}
	handler.streamContext, handler.cancelStreams = context.WithCancel(context.Background())
	handler.sdkServer, handler.stopSDKServer = s.startSDKServer(s.remoteView)
	handler.sdkServer.AddReceivingMiddleware(dropCancelledResponses)

	getServer := func(*http.Request) *sdk.Server { return handler.sdkServer }
	// The SDK's Host check would reject a reverse proxy on the same machine; checkAccess replaces it.
	handler.sessionHandler = sdk.NewStreamableHTTPHandler(getServer, &sdk.StreamableHTTPOptions{
		DisableLocalhostProtection: true,
		MaxRequestBodyBytes:        handler.options.MaxRequestSize,
		SessionTimeout:             handler.options.SessionTimeout,
	})
	handler.sessionlessHandler = sdk.NewStreamableHTTPHandler(getServer, &sdk.StreamableHTTPOptions{
		DisableLocalhostProtection:   true,
		MaxRequestBodyBytes:          handler.options.MaxRequestSize,
		Stateless:                    true,
		JSONResponse:                 true,
		PropagateRequestCancellation: true,
	})
	return handler
}

// ServeListener serves an [HTTPHandler] on listener until ctx is done, then completes
// the requests in progress and returns nil. It closes listener. options may be nil.
func (s *Server) ServeListener(ctx context.Context, listener net.Listener, options *HTTPOptions) error {
	handler := s.NewHTTPHandler(options)
	defer handler.Close()
	httpServer := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: handler.options.HeaderTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleConnectionTimeout,
		MaxHeaderBytes:    maxHeaderSize,
	}
	defer func() { _ = httpServer.Close() }() // ends the connections that did not drain
	httpServer.RegisterOnShutdown(handler.cancelStreams)

	serveErrors := make(chan error, 1)
	go func() { serveErrors <- httpServer.Serve(listener) }()
	select {
	case err := <-serveErrors:
		return err
	case <-ctx.Done():
	}
	drainContext, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := httpServer.Shutdown(drainContext); err != nil {
		return fmt.Errorf("complete the requests in progress within %v: %w", drainTimeout, err)
	}
	return nil
}

// Close ends the notification streams, waits for the other requests in progress,
// and releases the sessions and the watcher. Later requests get status 503.
// Call it before [http.Server.Shutdown], which would wait for the streams.
func (h *HTTPHandler) Close() {
	h.cancelStreams()
	h.closeMutex.Lock()
	defer h.closeMutex.Unlock()
	if h.isClosed {
		return
	}
	h.isClosed = true
	for session := range h.sdkServer.Sessions() {
		_ = session.Close() // the client has disconnected or gets status 503
	}
	h.stopSDKServer()
}

// ServeHTTP implements [http.Handler].
func (h *HTTPHandler) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	h.closeMutex.RLock()
	defer h.closeMutex.RUnlock()
	switch {
	case h.isClosed:
		http.Error(writer, "the server is shutting down", http.StatusServiceUnavailable)
	case request.URL.Path == healthPath && (request.Method == http.MethodGet || request.Method == http.MethodHead):
		fmt.Fprintln(writer, "ok")
	default:
		h.serveMCP(writer, request)
	}
}

func (h *HTTPHandler) serveMCP(writer http.ResponseWriter, request *http.Request) {
	if denial := checkAccess(request, h.options.Token); denial != nil {
		denial.writeResponse(writer)
		return
	}
	if request.URL.Path != HTTPPath {
		http.Error(writer, "not found: the MCP endpoint is "+HTTPPath, http.StatusNotFound)
		return
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	request = request.WithContext(ctx)
	if request.Method == http.MethodGet || request.Header.Get("Mcp-Method") == methodListen {
		stop := context.AfterFunc(h.streamContext, cancel)
		defer stop()
	}
	if request.Method == http.MethodGet {
		go h.keepSessionAlive(request.Clone(ctx))
	}
	var body []byte
	if request.Method == http.MethodPost {
		var ok bool
		body, ok = h.readJSONBody(writer, request)
		if !ok {
			return
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	h.selectSDKHandler(request.Header, body).ServeHTTP(writer, request)
}

// readJSONBody returns the request body, or writes the error response and returns false.
// The SDK would report invalid JSON as plain text instead of a JSON-RPC parse error.
func (h *HTTPHandler) readJSONBody(writer http.ResponseWriter, request *http.Request) ([]byte, bool) {
	limit := h.options.MaxRequestSize
	var body []byte
	var err error
	if request.ContentLength > limit {
		err = &http.MaxBytesError{Limit: limit}
	} else {
		body, err = io.ReadAll(http.MaxBytesReader(writer, request.Body, limit))
	}
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		http.Error(writer, fmt.Sprintf("request body exceeds the size limit of %d bytes", limit), http.StatusRequestEntityTooLarge)
		return nil, false
	}
	if err != nil {
		http.Error(writer, "request body is incomplete", http.StatusBadRequest)
		return nil, false
	}
	if !json.Valid(body) {
		syntaxError := json.Unmarshal(body, new(json.RawMessage))
		writer.Header().Set("Content-Type", "application/json")
		writer.WriteHeader(http.StatusBadRequest)
		_, _ = writer.Write(encodeParseError(syntaxError)) // fails only if the client has disconnected
		return nil, false
	}
	return body, true
}

func (h *HTTPHandler) selectSDKHandler(header http.Header, body []byte) http.Handler {
	if header.Get("Mcp-Protocol-Version") >= firstSessionlessRevision {
		return h.sessionlessHandler
	}
	if header.Get("Mcp-Session-Id") != "" {
		return h.sessionHandler
	}
	if isInitializeRequest(body) && h.countSessions() < h.options.MaxSessionCount {
		return h.sessionHandler
	}
	return h.sessionlessHandler
}

func isInitializeRequest(body []byte) bool {
	var message struct {
		Method string `json:"method"`
	}
	err := json.Unmarshal(body, &message)
	return err == nil && message.Method == "initialize"
}

func (h *HTTPHandler) countSessions() int {
	count := 0
	for range h.sdkServer.Sessions() {
		count++
	}
	return count
}

// dropCancelledResponses ends the response stream of a cancelled request before the SDK writes to it.
func dropCancelledResponses(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		extra := request.GetExtra()
		if ctx.Err() != nil && extra != nil && extra.CloseSSEStream != nil {
			extra.CloseSSEStream(sdk.CloseSSEStreamArgs{})
		}
		return result, err
	}
}
