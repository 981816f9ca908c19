package mcp

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
)

const privateCacheScope = "private"

// Register adds Climpt's features to sdkServer, for the lifetime of the catalog.
// The caller's own features keep working and take precedence: if sdkServer has a
// tool named search, Climpt's is served as climpt_search.
//
// Call [climpt.Catalog.Watch] as well, since every request scans the files without it.
// If sdkServer is served over HTTP, watch [climpt.Catalog.WithoutHome].
//
// Middleware that authorizes or logs requests must be added after Register, so that
// it wraps Climpt's and receives each request exactly once.
func (s *Server) Register(sdkServer *sdk.Server) {
	s.subscribe(sdkServer, s.defaultView)
	if s.remoteView.catalog != s.defaultView.catalog {
		s.subscribe(sdkServer, s.remoteView)
	}
	s.addFeatures(sdkServer)
}

func (s *Server) addFeatures(sdkServer *sdk.Server) {
	tools := addTools(sdkServer)
	addPlaceholders(sdkServer)
	addSkillMethods(sdkServer)
	sdkServer.AddReceivingMiddleware(s.recoverPanics, s.selectView, declareCapabilities, tools.routeRequests, routePromptRequests, appendSkillResources)
}

// addPlaceholders registers the entries that represent the library in the SDK.
// Each call makes the SDK send list_changed to its clients.
func addPlaceholders(sdkServer *sdk.Server) {
	sdkServer.AddPrompt(&sdk.Prompt{Name: placeholderPromptName}, getPrompt)
	sdkServer.AddResourceTemplate(&sdk.ResourceTemplate{Name: "skill-file", Description: "A file of a skill", URITemplate: skillURITemplate}, readSkillResource)
}

// subscribe reports the problems of each new library of view, and notifies sdkServer's clients of it.
func (s *Server) subscribe(sdkServer *sdk.Server, view *catalogView) (unsubscribe func()) {
	var loadedBefore atomic.Bool
	return view.catalog.Subscribe(func(library *climpt.Library) {
		s.reportNewProblems(library)
		if library.Agent != climpt.DefaultAgent {
			return
		}
		// The first load is no change, unless a client has listed an earlier library.
		isChange := loadedBefore.Swap(true)
		if isChange || s.defaultView.index.Load() != nil || s.remoteView.index.Load() != nil {
			addPlaceholders(sdkServer)
		}
	})
}

// recoverPanics turns a panic into the failure of one request.
func (s *Server) recoverPanics(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		defer func() {
			recovered := recover()
			if recovered == nil {
				return
			}
			s.logf("panic in %s: %v\n%s", method, recovered, debug.Stack())
			result = nil
			err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error in " + method + ": see the server's log"}
		}()
		return next(ctx, method, request)
	}
}

// declareCapabilities adds the capabilities that the SDK takes only as constructor options.
func declareCapabilities(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case *sdk.InitializeResult:
			addCapabilities(result.Capabilities)
		case *sdk.DiscoverResult:
			addCapabilities(result.Capabilities)
		}
		return result, nil
	}
}

func addCapabilities(capabilities *sdk.ServerCapabilities) {
	capabilities.Completions = &sdk.CompletionCapabilities{}
	capabilities.AddExtension(skillsExtensionID, nil)
}

func newInvalidParamsError(format string, args ...any) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

// isUnknownFeatureError reports whether err is the SDK's error for an unregistered
// name. kind is "tool" or "prompt". The SDK has no other way to look a name up.
func isUnknownFeatureError(err error, kind, name string) bool {
	rpcError, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && rpcError.Code == jsonrpc.CodeInvalidParams && rpcError.Message == fmt.Sprintf("unknown %s %q", kind, name)
}
