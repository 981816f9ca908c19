package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

const loginRemedy = "run 'claude' and log in, or set ANTHROPIC_API_KEY"

// event is a line of the stream-json format, with only the keys that are used.
type event struct {
	Type        string
	Subtype     string
	SessionID   string `json:"session_id"`
	Model       string
	MCPServers  []struct{ Name, Status string } `json:"mcp_servers"`
	RetryStatus int                             `json:"error_status"`
	Message     struct{ Content []contentBlock }

	// The remaining fields belong to the type "result".
	IsError              bool `json:"is_error"`
	Result               string
	Errors               []string
	Answer               *json.RawMessage `json:"structured_output"`
	APIStatus            int              `json:"api_error_status"`
	APIError             string           `json:"api_error"`
	TerminalReason       string           `json:"terminal_reason"`
	StartupFailureReason string           `json:"startup_failure_reason"`
	TurnCount            int              `json:"num_turns"`
	APIMilliseconds      float64          `json:"duration_api_ms"`
	Denials              []Denial         `json:"permission_denials"`
	UsageSinceLastResult map[string]Usage `json:"model_usage_since_last_result"`
	// The totals include earlier runs of a resumed session.
	TotalCostUSD float64          `json:"total_cost_usd"`
	TotalUsage   map[string]Usage `json:"modelUsage"`
}

type contentBlock struct {
	Type    string
	Text    string
	Name    string
	Input   json.RawMessage
	Content json.RawMessage
	IsError bool `json:"is_error"`
}

// convertToError returns the failure that a result reports, or nil. The exit status
// and the subtype are insufficient: an API error has the subtype "success".
func (e *event) convertToError() error {
	message := cmp.Or(strings.Join(e.Errors, "; "), e.Result, e.Subtype)
	switch {
	case e.Subtype == "error_max_budget_usd":
		return ErrBudgetExhausted
	case e.Subtype == "error_max_turns", e.Subtype == "error_max_structured_output_retries", !e.IsError:
		return nil
	case e.StartupFailureReason == "resume_target_not_found":
		return ErrSessionNotFound
	case e.APIStatus == 0 && isConnectionError(e.APIError, message):
		return fmt.Errorf("%w (no response): %s", ErrAPIUnavailable, message)
	case e.APIStatus == http.StatusRequestTimeout, e.APIStatus == http.StatusTooManyRequests, e.APIStatus >= http.StatusInternalServerError:
		return fmt.Errorf("%w (status %d): %s", ErrAPIUnavailable, e.APIStatus, message)
	case e.APIStatus == http.StatusUnauthorized, e.APIStatus == 0 && strings.Contains(message, "login"):
		return fmt.Errorf("claude: %s: %s", message, loginRemedy)
	}
	return errors.New("claude: " + message)
}

// isConnectionError classifies a failure that has no HTTP status. Not every such failure has an errorCode.
func isConnectionError(errorCode, message string) bool {
	if errorCode == "connection_failed" {
		return true
	}
	message = strings.ToLower(message)
	if strings.Contains(message, "login") {
		return false
	}
	return strings.HasPrefix(message, "api error") || strings.Contains(message, "connect") || strings.Contains(message, "timed out")
}
