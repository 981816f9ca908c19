package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// toolPrefix starts the name under which a tool is registered in the SDK, so that
// it never replaces a tool of the caller. Clients see it only if both tools exist.
const toolPrefix = "climpt_"

// toolRegistry maps the prefixed name of each of Climpt's tools to its input schema.
type toolRegistry map[string]*jsonschema.Schema

// addTool registers handler with the input schema inferred from Input.
func addTool[Input any](registry toolRegistry, sdkServer *sdk.Server, tool *sdk.Tool, handler func(context.Context, *sdk.CallToolRequest, Input) (*sdk.CallToolResult, error)) {
	inputSchema := inferSchema[Input]()
	tool.Name = toolPrefix + tool.Name
	tool.InputSchema = inputSchema
	tool.Annotations = &sdk.ToolAnnotations{Title: tool.Title, ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	registry[tool.Name] = inputSchema
	// The handler encodes its own result. The SDK would decode and validate a typed
	// output on every call, and sort its keys.
	sdk.AddTool(sdkServer, tool, func(ctx context.Context, request *sdk.CallToolRequest, input Input) (*sdk.CallToolResult, any, error) {
		result, err := handler(ctx, request, input)
		if err != nil {
			return nil, nil, getView(ctx).redactError(err)
		}
		return result, nil, nil
	})
}

// inferSchema returns the JSON Schema of the struct type T.
func inferSchema[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(fmt.Sprintf("infer the JSON Schema of %T: %v", *new(T), err))
	}
	// Slices and pointers are inferred as ["null", TYPE]. Several model APIs accept only a single type.
	for _, property := range schema.Properties {
		if len(property.Types) == 2 {
			property.Type = property.Types[1]
			property.Types = nil
		}
	}
	return schema
}

// routeRequests is the middleware that serves the tools without their prefix.
func (r toolRegistry) routeRequests(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok {
			return r.callTool(ctx, next, method, call)
		}
		result, err := next(ctx, method, request)
		if page, ok := result.(*sdk.ListToolsResult); ok && err == nil {
			r.removePrefixes(page.Tools)
		}
		return result, err
	}
}

func (r toolRegistry) callTool(ctx context.Context, next sdk.MethodHandler, method string, request *sdk.CallToolRequest) (sdk.Result, error) {
	params := *request.Params
	if r[params.Name] == nil {
		result, err := next(ctx, method, request)
		if r[toolPrefix+params.Name] == nil || !isUnknownFeatureError(err, "tool", params.Name) {
			return result, err
		}
		params.Name = toolPrefix + params.Name
	}
	params.Arguments = normalizeArguments(params.Arguments, r[params.Name])
	routed := *request
	routed.Params = &params
	return next(ctx, method, &routed)
}

// removePrefixes renames each of Climpt's tools whose unprefixed name is not in tools.
func (r toolRegistry) removePrefixes(tools []*sdk.Tool) {
	for index, tool := range tools {
		if r[tool.Name] == nil {
			continue
		}
		renamed := *tool // the SDK owns the original
		renamed.Name = tool.Name[len(toolPrefix):]
		if !slices.ContainsFunc(tools, func(other *sdk.Tool) bool { return other.Name == renamed.Name }) {
			tools[index] = &renamed
		}
	}
}
