package claude

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"
)

// maxUnauthorizedCount limits claude's retries after status 401, which otherwise take minutes.
const maxUnauthorizedCount = 3

// exitGracePeriod is the time that claude has to exit after its final result.
const exitGracePeriod = 5 * time.Second

var (
	errUnauthorized = errors.New("the API rejected the credentials of claude (status 401): " + loginRemedy)
	errExitTimeout  = errors.New("claude did not exit after its result")
)

// streamDecoder is a writer that builds a [Response] from the stdout of claude.
type streamDecoder struct {
	writeLog  func(LogEntry)
	ctx       context.Context         // of the process
	cancel    context.CancelCauseFunc // stops the process
	exitTimer *time.Timer             // runs from a final result until the next message

	response           Response
	lineBuffer         []byte
	lastResult         *event
	finalResult        *event // the last result with an answer or an error, from before ctx was canceled
	hasUnbilledMessage bool   // whether the model has responded since lastResult
	unauthorizedCount  int
}

func newStreamDecoder(ctx context.Context, cancel context.CancelCauseFunc, writeLog func(LogEntry)) *streamDecoder {
	return &streamDecoder{
		ctx:      ctx,
		writeLog: writeLog,
		cancel:   cancel,
		response: Response{UsageByModel: map[string]Usage{}, ToolCallCounts: map[string]int{}},
	}
}

func (d *streamDecoder) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		d.lineBuffer = append(d.lineBuffer, line...)
		if line[len(line)-1] == '\n' {
			d.flushLine()
		}
	}
	return len(data), nil
}

// flushLine decodes the buffered bytes as one event.
func (d *streamDecoder) flushLine() {
	line := bytes.TrimSpace(d.lineBuffer)
	d.lineBuffer = nil
	if len(line) == 0 {
		return
	}
	var decoded event
	err := json.Unmarshal(line, &decoded) // After a type error, the other keys are still decoded.
	if _, isSyntaxError := errors.AsType[*json.SyntaxError](err); isSyntaxError {
		d.writeLog(LogEntry{Level: "debug", Message: string(line)})
		return
	}
	switch decoded.Type {
	case "system":
		d.handleSystemEvent(&decoded)
	case "assistant", "user":
		d.handleMessage(&decoded)
	case "result":
		d.handleResult(&decoded)
	}
}

func (d *streamDecoder) handleSystemEvent(system *event) {
	switch system.Subtype {
	case "init":
		d.response.SessionID = cmp.Or(system.SessionID, d.response.SessionID)
		message := fmt.Sprintf("session %s, model %s, MCP servers %v", system.SessionID, system.Model, system.MCPServers)
		d.writeLog(LogEntry{Level: "system", Message: message})
	case "api_retry":
		d.handleRetry(system.RetryStatus)
	}
}

func (d *streamDecoder) handleRetry(status int) {
	failure := fmt.Sprintf("the API returned status %d", status)
	if status == 0 {
		failure = "the connection to the API failed"
	}
	d.writeLog(LogEntry{Level: "info", Message: failure + "; claude is retrying"})
	if status != http.StatusUnauthorized {
		return
	}
	d.unauthorizedCount++
	if d.unauthorizedCount == maxUnauthorizedCount {
		d.cancel(errUnauthorized)
	}
}

func (d *streamDecoder) stopExitTimer() {
	if d.exitTimer != nil {
		d.exitTimer.Stop()
	}
}

func (d *streamDecoder) handleMessage(message *event) {
	if message.Type == "assistant" { // After a result, this comes from a background task.
		d.stopExitTimer()
		d.hasUnbilledMessage = true
	}
	for _, block := range message.Message.Content {
		switch block.Type {
		case "text":
			d.writeLog(LogEntry{Level: message.Type, Message: block.Text})
		case "tool_use":
			d.response.ToolCallCounts[block.Name]++
			d.writeLog(LogEntry{Level: message.Type, Message: formatJSONValue(block.Input), Tool: block.Name})
		case "tool_result":
			if block.IsError {
				d.response.ToolErrorCount++
			}
			d.writeLog(LogEntry{Level: message.Type, Message: formatJSONValue(block.Content)})
		}
	}
}

// formatJSONValue returns a string unquoted, and any other value as JSON.
func formatJSONValue(value json.RawMessage) string {
	var text string
	if err := json.Unmarshal(value, &text); err != nil {
		return string(value)
	}
	return text
}

func (d *streamDecoder) handleResult(result *event) {
	d.lastResult = result
	d.hasUnbilledMessage = false
	if d.ctx.Err() == nil && (result.Answer != nil || result.IsError) {
		d.finalResult = result
	}
	if d.finalResult != nil {
		d.stopExitTimer()
		d.exitTimer = time.AfterFunc(exitGracePeriod, func() { d.cancel(errExitTimeout) })
	}

	response := &d.response
	response.TurnCount += result.TurnCount
	response.Denials = append(response.Denials, result.Denials...)
	response.APIDuration += time.Duration(result.APIMilliseconds * float64(time.Millisecond))
	if result.StartupFailureReason == "" {
		response.SessionID = cmp.Or(result.SessionID, response.SessionID)
	}
	if result.Answer != nil {
		response.Answer = *result.Answer
	}
	if result.UsageSinceLastResult == nil && result.TotalCostUSD > 0 {
		// The totals may overcount, which is safe for the budget.
		response.CostUSD = result.TotalCostUSD
		maps.Copy(response.UsageByModel, result.TotalUsage)
	}
	for model, usage := range result.UsageSinceLastResult {
		response.UsageByModel[model] = SumUsage(response.UsageByModel[model], usage)
		response.CostUSD += usage.CostUSD
	}
	message := strings.TrimSpace(result.Subtype + " " + result.TerminalReason + " " + result.Result)
	d.writeLog(LogEntry{Level: "result", Message: message})
}
