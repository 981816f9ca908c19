package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// placeholderPromptName names the one prompt that is registered in the SDK for the
// whole library. Clients never see it. Registering each command instead would parse
// every template at start-up and after every change.
const placeholderPromptName = "climpt/placeholder"

// promptNameKey is the context key of the name that the client requested.
type promptNameKey struct{}

// routePromptRequests is the middleware that serves the library's commands after the SDK's own prompts.
func routePromptRequests(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		switch request := request.(type) {
		case *sdk.ListPromptsRequest:
			return listPrompts(ctx, next, method, request)
		case *sdk.GetPromptRequest:
			return routeGetPrompt(ctx, next, method, request)
		case *sdk.CompleteRequest:
			return routeCompletion(ctx, next, method, request)
		}
		return next(ctx, method, request)
	}
}

func listPrompts(ctx context.Context, next sdk.MethodHandler, method string, request *sdk.ListPromptsRequest) (sdk.Result, error) {
	var cursor string
	if request.Params != nil {
		request.Params.Cursor, cursor = splitCursor(request.Params.Cursor)
	}
	result, err := next(ctx, method, request)
	if err != nil {
		return nil, err
	}
	page := result.(*sdk.ListPromptsResult)
	page.Prompts = slices.DeleteFunc(page.Prompts, func(prompt *sdk.Prompt) bool { return prompt.Name == placeholderPromptName })
	if cursor == "" && page.NextCursor != "" {
		return page, nil
	}
	callerNames := map[string]bool{}
	for _, prompt := range page.Prompts {
		callerNames[prompt.Name] = true
	}
	if cursor != "" {
		page.Prompts = []*sdk.Prompt{}
	}

	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	names, page.NextCursor = selectPage(index.sortedPromptNames, cursor, promptPageSize)
	needsOverflow := needsOverflowArguments(request.ClientInfo())
	prompts := make([]*sdk.Prompt, len(names))
	parallel.ForEachIndex(len(names), func(promptIndex int) {
		name := names[promptIndex]
		prompts[promptIndex] = view.describePrompt(name, index.library.FindPrimary(index.prompts[name]), needsOverflow)
	})
	for _, prompt := range prompts {
		if !callerNames[prompt.Name] {
			page.Prompts = append(page.Prompts, prompt)
		}
	}
	return page, nil
}

func (v *catalogView) describePrompt(name string, command *climpt.Command, needsOverflow bool) *sdk.Prompt {
	prompt := &sdk.Prompt{Name: name, Title: command.Title, Description: command.Description}
	for _, argument := range v.listPromptArguments(command, "", "") {
		prompt.Arguments = append(prompt.Arguments, &argument.PromptArgument)
	}
	if needsOverflow {
		for _, overflowName := range listOverflowNames(len(prompt.Arguments)) {
			prompt.Arguments = append(prompt.Arguments, &sdk.PromptArgument{Name: overflowName})
		}
	}
	return prompt
}

// routeGetPrompt sends a request for a prompt that the SDK does not have to the placeholder's handler.
func routeGetPrompt(ctx context.Context, next sdk.MethodHandler, method string, request *sdk.GetPromptRequest) (sdk.Result, error) {
	params := *request.Params
	ctx = context.WithValue(ctx, promptNameKey{}, params.Name)
	result, err := next(ctx, method, request)
	if !isUnknownFeatureError(err, "prompt", params.Name) {
		return result, err
	}
	params.Name = placeholderPromptName
	routed := *request
	routed.Params = &params
	return next(ctx, method, &routed)
}

func getPrompt(ctx context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	promptName, _ := ctx.Value(promptNameKey{}).(string)
	command, err := index.findPrompt(promptName)
	if err != nil {
		return nil, err
	}
	renderRequest, err := view.bindPromptArguments(command, request.Params.Arguments)
	if err != nil {
		return nil, err
	}
	rendered, err := view.renderCommand(ctx, climpt.DefaultAgent, renderRequest)
	if err != nil {
		return nil, newInvalidParamsError("%v", view.redactError(err))
	}
	messages := convertMessages(rendered)
	if warnings := formatWarnings(rendered.Warnings); warnings != "" {
		messages = append(messages, newPromptMessage(template.RoleUser, warnings))
	}
	return &sdk.GetPromptResult{Description: command.Description, Messages: messages}, nil
}

func convertMessages(rendered breakdown.Result) []*sdk.PromptMessage {
	if len(rendered.Messages) == 0 || len(rendered.Messages) == 1 && rendered.Messages[0].Role == template.RoleUser {
		return []*sdk.PromptMessage{newPromptMessage(template.RoleUser, rendered.Text)}
	}
	var messages []*sdk.PromptMessage
	for _, message := range rendered.Messages {
		messages = append(messages, newPromptMessage(message.Role, message.Text()))
	}
	return messages
}

func newPromptMessage(role template.Role, text string) *sdk.PromptMessage {
	if role == template.RoleSystem { // MCP has no system role.
		role = template.RoleUser
	}
	return &sdk.PromptMessage{Role: sdk.Role(role), Content: &sdk.TextContent{Text: text}}
}
