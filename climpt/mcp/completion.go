package mcp

import (
	"context"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCompletionCount is the protocol's limit on the values of one completion result.
const maxCompletionCount = 100

// routeCompletion completes the arguments of the library's prompts, and passes any other request on.
func routeCompletion(ctx context.Context, next sdk.MethodHandler, method string, request *sdk.CompleteRequest) (sdk.Result, error) {
	if reference := request.Params.Ref; reference != nil && hasPrompt(ctx, reference.Name) {
		return completeArgument(ctx, request)
	}
	result, err := next(ctx, method, request)
	if rpcError, ok := errors.AsType[*jsonrpc.Error](err); ok && rpcError.Code == jsonrpc.CodeMethodNotFound {
		// The caller's server has no completion handler, and the capability is declared.
		return newCompleteResult(nil, ""), nil
	}
	return result, err
}

func hasPrompt(ctx context.Context, name string) bool {
	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return false
	}
	_, exists := index.prompts[name]
	return exists
}

func completeArgument(ctx context.Context, request *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
	params := request.Params
	if params.Ref.Type != "ref/prompt" {
		return newCompleteResult(nil, ""), nil
	}
	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	command, err := index.findPrompt(params.Ref.Name)
	if err != nil {
		return nil, err
	}
	for _, argument := range view.listPromptArguments(command, "", "") {
		if argument.Name == params.Argument.Name {
			return newCompleteResult(argument.choices, params.Argument.Value), nil
		}
	}
	return newCompleteResult(nil, ""), nil
}

// newCompleteResult returns the choices that start with prefix.
func newCompleteResult(choices []string, prefix string) *sdk.CompleteResult {
	values := []string{}
	for _, choice := range choices {
		if strings.HasPrefix(choice, prefix) {
			values = append(values, choice)
		}
	}
	return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{
		Values:  values[:min(len(values), maxCompletionCount)],
		Total:   len(values),
		HasMore: len(values) > maxCompletionCount,
	}}
}
