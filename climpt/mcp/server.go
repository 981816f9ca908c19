// Package mcp serves a catalog over the Model Context Protocol: the tools search,
// describe, execute and reload, each command as a prompt, and the files of skills as resources.
//
// [Server.Serve] speaks stdio, [Server.NewHTTPHandler] Streamable HTTP, and
// [Server.Register] adds the same features to a server of the caller's own.
// The server writes nothing but the optional execution log.
package mcp

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const instructions = `Climpt holds this project's own prompts: its procedures for recurring work such as committing, branching and reviewing. Each is a command of three words: c1, c2 and c3.

Before you improvise such a task:
1. search with a few verbs and nouns, in English or Japanese. If nothing matches, reword once, then go on without Climpt.
2. execute the best result, with the content in stdin and any values in variables. The reply is a prompt: follow it. An error names any missing variable.

describe lists a command's variables, editions and adaptations.`

// Options are the optional settings of [NewServer].
type Options struct {
	// LogFile is the path of the execution log, relative to the project root. "" disables it.
	LogFile string
	// Stderr receives the diagnostics of the catalog's files, and the stack of a panic. nil discards them.
	Stderr io.Writer
	// Remote treats every client as one on another machine: it gets nothing from the home
	// directory, no input file and no absolute path. Streamable HTTP always implies it.
	Remote bool
}

// Server serves one catalog to any number of clients. It is safe for concurrent use.
type Server struct {
	defaultView *catalogView // for a request that did not arrive over HTTP
	remoteView  *catalogView

	logMutex         sync.Mutex // guards the fields below
	stderr           io.Writer
	reportedProblems map[string]map[string]bool // by agent name
}

// NewServer returns a server for catalog. options may be nil.
func NewServer(catalog *climpt.Catalog, options *Options) *Server {
	if options == nil {
		options = &Options{}
	}
	server := &Server{
		defaultView:      &catalogView{catalog: catalog, logFile: options.LogFile},
		remoteView:       &catalogView{catalog: catalog.WithoutHome(), logFile: options.LogFile, isRemote: true},
		stderr:           options.Stderr,
		reportedProblems: map[string]map[string]bool{},
	}
	if options.Remote {
		server.defaultView = server.remoteView
	}
	if server.stderr == nil {
		server.stderr = io.Discard
	}
	return server
}

// Serve serves one client that sends one JSON-RPC message per line. It returns
// when ctx is done, or when input has ended and every request has its response.
func (s *Server) Serve(ctx context.Context, input io.Reader, output io.Writer) error {
	return s.Run(ctx, newStdioConnection(input, output))
}

// Run is [Server.Serve] for any transport of the MCP SDK. It watches the catalog until it returns.
func (s *Server) Run(ctx context.Context, transport sdk.Transport) error {
	sdkServer, stop := s.startSDKServer(s.defaultView)
	defer stop()
	return sdkServer.Run(ctx, transport)
}

// startSDKServer returns an SDK server that has only Climpt's features, and
// watches the catalog of view until stop is called.
func (s *Server) startSDKServer(view *catalogView) (sdkServer *sdk.Server, stop func()) {
	implementation := &sdk.Implementation{Name: "climpt", Title: "Climpt", Version: strings.TrimPrefix(process.GetVersion(), "v")}
	sdkServer = sdk.NewServer(implementation, &sdk.ServerOptions{
		Instructions:      instructions,
		CompletionHandler: completeArgument,
		Capabilities:      &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		// The default scope, "public", would let a proxy serve a response to a client without the token.
		SetCacheable: func(_ context.Context, _ sdk.Request, cacheable *sdk.Cacheable) {
			cacheable.CacheScope = privateCacheScope
		},
	})
	// The watcher starts first, so that the library loads while the tool schemas are built.
	unsubscribe := s.subscribe(sdkServer, view)
	ctx, cancelWatch := context.WithCancel(context.Background())
	watchStopped := view.catalog.Watch(ctx)
	s.addFeatures(sdkServer)
	return sdkServer, func() {
		cancelWatch()
		<-watchStopped
		unsubscribe()
	}
}

// reportNewProblems logs the diagnostics that the agent's previous library did not have.
func (s *Server) reportNewProblems(library *climpt.Library) {
	s.logMutex.Lock()
	defer s.logMutex.Unlock()
	previous := s.reportedProblems[library.Agent]
	current := make(map[string]bool, len(library.Problems))
	for _, problem := range library.Problems {
		line := problem.String()
		current[line] = true
		if !previous[line] {
			fmt.Fprintln(s.stderr, line)
		}
	}
	s.reportedProblems[library.Agent] = current
}

func (s *Server) logf(format string, args ...any) {
	s.logMutex.Lock()
	defer s.logMutex.Unlock()
	fmt.Fprintf(s.stderr, format+"\n", args...)
}
