package mcp

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
)

// catalogView is the catalog as one kind of client sees it. A remote client gets
// nothing from the home directory, no input file, and no absolute path.
type catalogView struct {
	catalog  *climpt.Catalog
	isRemote bool
	logFile  string

	index    atomic.Pointer[libraryIndex] // of the most recently used library of the default agent
	redactor atomic.Pointer[pathRedactor] // the most recently used one
}

type viewKey struct{}

// selectView is the middleware that stores the request's view in its context.
// Only the SDK's Streamable HTTP transport gives a request a header.
func (s *Server) selectView(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		view := s.defaultView
		if extra := request.GetExtra(); extra != nil && extra.Header != nil {
			view = s.remoteView
		}
		return next(context.WithValue(ctx, viewKey{}, view), method, request)
	}
}

// getView returns the view that [Server.selectView] stored in ctx.
func getView(ctx context.Context) *catalogView {
	return ctx.Value(viewKey{}).(*catalogView)
}

// loadIndex returns the index of the default agent's current library.
func (v *catalogView) loadIndex(ctx context.Context) (*libraryIndex, error) {
	library, err := v.catalog.Library(ctx, climpt.DefaultAgent)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: v.redactError(err).Error()}
	}
	index := v.index.Load()
	if index == nil || index.library != library {
		index = newLibraryIndex(library)
		v.index.Store(index)
	}
	return index, nil
}

// redactPaths returns text without the server's absolute paths if the client is remote.
// library is the one that text describes, and is only a cache key; nil bypasses the cache.
func (v *catalogView) redactPaths(library *climpt.Library, text string) string {
	if !v.isRemote || !mayContainAbsolutePath(text) {
		return text
	}
	redactor := v.redactor.Load()
	if redactor == nil || library == nil || redactor.library != library {
		redactor = newPathRedactor(listDirectoryReplacements(v.catalog.Project(), v.logFile))
		redactor.library = library
		v.redactor.Store(redactor)
	}
	return redactor.redactPaths(text)
}

// redactLines applies [catalogView.redactPaths] to each element of lines.
func (v *catalogView) redactLines(library *climpt.Library, lines []string) []string {
	var redacted []string
	for _, line := range lines {
		redacted = append(redacted, v.redactPaths(library, line))
	}
	return redacted
}

// redactError returns an error that has only the redacted message of err.
func (v *catalogView) redactError(err error) error {
	return errors.New(v.redactPaths(nil, err.Error()))
}
