package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/compactjson"
	"github.com/climpt-go/climpt/climpt/internal/reply"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func addTools(sdkServer *sdk.Server) toolRegistry {
	registry := toolRegistry{}
	addTool(registry, sdkServer, &sdk.Tool{
		Name:         "search",
		Title:        "Find a command",
		Description:  "Find the project's prompts for a task. Pass the best result's c1, c2 and c3 to execute. No results means that there is no such prompt.",
		OutputSchema: inferSchema[reply.Results](),
	}, searchCommands)
	addTool(registry, sdkServer, &sdk.Tool{
		Name:         "describe",
		Title:        "Describe a command",
		Description:  "List what a command takes: its variables, editions, adaptations and input.",
		OutputSchema: inferSchema[describeOutput](),
	}, describeCommand)
	addTool(registry, sdkServer, &sdk.Tool{
		Name:        "execute",
		Title:       "Render a command's prompt",
		Description: "Return the prompt of a command that search found, for you to follow. It runs and writes nothing. Further blocks hold warnings and the URIs of a skill's files.",
	}, executeCommand)
	addTool(registry, sdkServer, &sdk.Tool{
		Name:         "reload",
		Title:        "Reload the prompts",
		Description:  "Read the prompt files again, and report invalid ones. Rarely needed: changes are detected within two seconds.",
		OutputSchema: inferSchema[reloadOutput](),
	}, reloadLibraries)
	return registry
}

func newTextResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

// newJSONResult returns output as structured content, and as text for clients that ignore that.
func newJSONResult(output any) (*sdk.CallToolResult, error) {
	data, err := compactjson.Marshal(output)
	if err != nil {
		return nil, err
	}
	result := newTextResult(string(data))
	result.StructuredContent = json.RawMessage(data)
	return result, nil
}

type searchInput struct {
	Query string `json:"query" jsonschema:"The task in a few verbs and nouns, in English or Japanese"`
	Limit *int   `json:"limit,omitempty" jsonschema:"The maximum number of results; default 3"`
	Agent string `json:"agent,omitempty" jsonschema:"The library; default climpt"`
}

func searchCommands(ctx context.Context, _ *sdk.CallToolRequest, input searchInput) (*sdk.CallToolResult, error) {
	if strings.TrimSpace(input.Query) == "" {
		return nil, errors.New("query must not be blank: describe the task in a few verbs and nouns")
	}
	limit := reply.DefaultLimit
	if input.Limit != nil {
		limit = *input.Limit
	}
	if limit < 1 {
		return nil, fmt.Errorf("limit must be at least 1, got %d", limit)
	}
	view := getView(ctx)
	library, err := view.catalog.Library(ctx, input.Agent)
	if err != nil {
		return nil, err
	}
	commandCount := library.CountNames()
	output := reply.SearchLibrary(library, input.Query, min(limit, commandCount))
	if commandCount == 0 && len(library.Problems) == 0 {
		output.Problems = []string{"the project at " + view.catalog.Project().Tree().Directory() + " has no commands: run 'climpt init' there, or start the server with --root"}
	}
	output.Problems = view.redactLines(library, output.Problems)
	for index := range output.Results {
		match := &output.Results[index]
		match.Path = view.redactPaths(library, match.Path)
	}
	return newJSONResult(output)
}

// commandInput identifies a command.
type commandInput struct {
	C1    string `json:"c1"`
	C2    string `json:"c2"`
	C3    string `json:"c3"`
	Agent string `json:"agent,omitempty" jsonschema:"The library; default climpt"`
}

func (c commandInput) getName() breakdown.Name {
	return breakdown.Name{Profile: c.C1, Action: c.C2, Target: c.C3}
}

// describeOutput is the shape of [reply.Commands], whose entries may have any keys.
type describeOutput struct {
	Commands []map[string]any `json:"commands"`
	Agent    string           `json:"agent"`
}

func describeCommand(ctx context.Context, _ *sdk.CallToolRequest, input commandInput) (*sdk.CallToolResult, error) {
	view := getView(ctx)
	library, err := view.catalog.Library(ctx, input.Agent)
	if err != nil {
		return nil, err
	}
	commands, err := library.Describe(input.getName())
	if err != nil {
		return nil, err
	}
	output := reply.Commands{Agent: library.Agent}
	for _, command := range commands {
		redacted := *command // the library owns the original
		redacted.Path = view.redactPaths(library, command.Path)
		output.Commands = append(output.Commands, &redacted)
	}
	return newJSONResult(output)
}

type reloadInput struct {
	Agent string `json:"agent,omitempty" jsonschema:"The library; default all"`
}

// reloadOutput has Agent and CommandCount for one agent, and ReloadedAgents and TotalCommands for all.
type reloadOutput struct {
	Success        bool          `json:"success"`
	Agent          string        `json:"agent,omitempty"`
	CommandCount   *int          `json:"commandCount,omitempty"`
	ReloadedAgents []agentStatus `json:"reloadedAgents,omitempty"`
	TotalCommands  *int          `json:"totalCommands,omitempty"`
	Message        string        `json:"message"`
	Problems       []string      `json:"problems,omitempty"`
}

type agentStatus struct {
	Success      bool   `json:"success"`
	Agent        string `json:"agent"`
	CommandCount int    `json:"commandCount"`
	Message      string `json:"message,omitempty"`
}

func reloadLibraries(ctx context.Context, _ *sdk.CallToolRequest, input reloadInput) (*sdk.CallToolResult, error) {
	if input.Agent == "" {
		return reloadAllLibraries(ctx)
	}
	view := getView(ctx)
	library, err := view.catalog.Reload(ctx, input.Agent)
	if err != nil {
		return nil, err
	}
	commandCount := len(library.ListCommands())
	return newJSONResult(reloadOutput{
		Success:      true,
		Agent:        library.Agent,
		CommandCount: &commandCount,
		Message:      fmt.Sprintf("Commands loaded: %d.", commandCount),
		Problems:     view.redactLines(library, reply.FormatProblems(library.Problems)),
	})
}

func reloadAllLibraries(ctx context.Context) (*sdk.CallToolResult, error) {
	view := getView(ctx)
	agents, err := view.catalog.ListAgents()
	if err != nil {
		return nil, err
	}
	output := reloadOutput{Success: true}
	totalCount := 0
	var problems frontmatter.Diagnostics
	for _, agent := range agents {
		library, err := view.catalog.Reload(ctx, agent)
		if err != nil {
			output.Success = false
			output.ReloadedAgents = append(output.ReloadedAgents, agentStatus{Agent: agent, Message: view.redactPaths(nil, err.Error())})
			continue
		}
		commandCount := len(library.ListCommands())
		output.ReloadedAgents = append(output.ReloadedAgents, agentStatus{Success: true, Agent: agent, CommandCount: commandCount})
		totalCount += commandCount
		problems = append(problems, library.Problems...)
	}
	output.TotalCommands = &totalCount
	output.Message = fmt.Sprintf("Commands loaded: %d. Agents: %d.", totalCount, len(agents))
	output.Problems = view.redactLines(nil, reply.FormatProblems(problems))
	return newJSONResult(output)
}
