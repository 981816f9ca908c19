// Package claude runs the claude command and decodes its event stream.
package claude

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

// The errors that callers handle.
var (
	ErrBudgetExhausted = errors.New("the budget is exhausted")
	ErrAPIUnavailable  = errors.New("the API is unavailable")
	ErrSessionNotFound = errors.New("claude cannot find the session to resume")
)

// Usage is the token counts and the cost of one model.
type Usage struct {
	InputTokens      int     `json:"inputTokens"`
	OutputTokens     int     `json:"outputTokens"`
	CacheReadTokens  int     `json:"cacheReadInputTokens"`
	CacheWriteTokens int     `json:"cacheCreationInputTokens"`
	CostUSD          float64 `json:"costUSD"`
}

// SumUsage returns the sum of a and b.
func SumUsage(a, b Usage) Usage {
	return Usage{
		InputTokens:      a.InputTokens + b.InputTokens,
		OutputTokens:     a.OutputTokens + b.OutputTokens,
		CacheReadTokens:  a.CacheReadTokens + b.CacheReadTokens,
		CacheWriteTokens: a.CacheWriteTokens + b.CacheWriteTokens,
		CostUSD:          a.CostUSD + b.CostUSD,
	}
}

// Denial is a tool call that was not permitted.
type Denial struct {
	Tool  string `json:"tool_name"`
	Input struct {
		Command  string `json:"command"`
		FilePath string `json:"file_path"`
		Path     string `json:"path"`
	} `json:"tool_input"`
}

// Response is the output of one run of claude. After an error it holds the part that is known.
type Response struct {
	Answer         json.RawMessage // nil without structured output
	SessionID      string
	TurnCount      int
	APIDuration    time.Duration
	CostUSD        float64 // excludes earlier runs of a resumed session
	IsCostUnknown  bool    // claude ended without reporting all its usage, so CostUSD is a lower bound
	UsageByModel   map[string]Usage
	ToolCallCounts map[string]int
	ToolErrorCount int
	Denials        []Denial
}

// LogEntry describes one event of a run.
type LogEntry struct {
	Level   string
	Message string
	Tool    string // set for a tool call
}

// Client runs claude with a plugin.
type Client struct {
	program       subprocess.Program
	tempDirectory string
	writeLog      func(LogEntry)
}

// NewClient extracts plugin to a temporary directory. writeLog receives each event as it arrives.
func NewClient(program subprocess.Program, plugin fs.FS, writeLog func(LogEntry)) (*Client, error) {
	tempDirectory, err := os.MkdirTemp("", "climpt-iterator-")
	if err != nil {
		return nil, err
	}
	client := &Client{program: program, tempDirectory: tempDirectory, writeLog: writeLog}
	if err := os.CopyFS(client.getPluginDirectory(), plugin); err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return client, nil
}

func (c *Client) getPluginDirectory() string { return filepath.Join(c.tempDirectory, "plugin") }

// Close removes the temporary files.
func (c *Client) Close() error { return os.RemoveAll(c.tempDirectory) }

// RunRequest runs claude until it exits or ctx is canceled. A result counts even
// if claude then fails to exit.
func (c *Client) RunRequest(ctx context.Context, request Request) (Response, error) {
	systemPromptPath := filepath.Join(c.tempDirectory, "system.md")
	if err := os.WriteFile(systemPromptPath, []byte(request.SystemPrompt), 0o600); err != nil {
		return Response{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	decoder := newStreamDecoder(ctx, cancel, c.writeLog)
	var stderr subprocess.TailBuffer
	cmd := c.program.NewCommand(request.BuildArgs(systemPromptPath, c.getPluginDirectory())...)
	cmd.Stdin = strings.NewReader(request.Prompt)
	cmd.Stdout = decoder
	cmd.Stderr = &stderr
	exitErr := subprocess.Run(ctx, cmd, c.program.Kill)
	decoder.flushLine()
	decoder.stopExitTimer()

	var stopCause error
	if exitErr != nil {
		stopCause = context.Cause(ctx)
	}
	// A request that was in flight has a cost too, unless the API rejected it.
	mayHaveSentRequest := cmd.Process != nil && stopCause != nil && !errors.Is(stopCause, errUnauthorized)
	response := decoder.response
	response.IsCostUnknown = decoder.hasUnbilledMessage || mayHaveSentRequest && decoder.lastResult == nil

	switch {
	case stopCause != nil && decoder.finalResult != nil:
		c.writeLog(LogEntry{Level: "info", Message: "claude was stopped after its result"})
		return response, decoder.finalResult.convertToError()
	case stopCause != nil:
		return response, stopCause
	case decoder.lastResult != nil:
		return response, decoder.lastResult.convertToError()
	}
	if exitErr == nil {
		exitErr = errors.New("exit status 0")
	}
	return response, fmt.Errorf("claude exited without a result (%w): %s", exitErr, stderr.String())
}
