package mcp

import (
	"context"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// newHostServer returns an SDK server with features of its own, some with the names of Climpt's.
func newHostServer(options *sdk.ServerOptions) *sdk.Server {
	host := sdk.NewServer(&sdk.Implementation{Name: "host"}, options)
	for _, name := range []string{"deploy", "search"} {
		sdk.AddTool(host, &sdk.Tool{Name: name}, func(_ context.Context, request *sdk.CallToolRequest, _ any) (*sdk.CallToolResult, any, error) {
			return newTextResult("host " + string(request.Params.Arguments)), nil, nil
		})
	}
	for _, name := range []string{"climpt", "greet", "x_y_z"} {
		host.AddPrompt(&sdk.Prompt{Name: name}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
			return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: "host " + name}}}}, nil
		})
	}
	host.AddResource(&sdk.Resource{Name: "status", URI: "host://status"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "host status"}}}, nil
	})
	return host
}

func connectHost(t *testing.T, host *sdk.Server) *testClient {
	t.Helper()
	serverTransport, clientTransport := sdk.NewInMemoryTransports()
	_, err := host.Connect(t.Context(), serverTransport, nil)
	fixture.RequireNoError(t, err)
	return connectClient(t, clientTransport, "")
}

func TestRegisterKeepsHostTools(t *testing.T) {
	host := newHostServer(nil)
	newTestServer(createTestProject(t)).Register(host)
	client := connectHost(t, host)

	var names []string
	for tool, err := range client.Tools(t.Context(), nil) {
		fixture.RequireNoError(t, err)
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	if expected := []string{"climpt_search", "deploy", "describe", "execute", "reload", "search"}; !slices.Equal(names, expected) {
		t.Errorf("tools = %q, expected %q", names, expected)
	}
	client.assertToolSucceeds(t, "deploy", `{}`, "host {}")
	client.assertToolSucceeds(t, "search", `{"limit":"3","query":""}`, `host {"limit":"3","query":""}`)
	client.assertToolSucceeds(t, "climpt_search", `{"query":"memo","limit":"1"}`, memoName)
	client.assertToolSucceeds(t, "describe", `{`+memoName+`}`, "Write a <memo>")
}

func TestRegisterKeepsHostPrompts(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{}.Add("a b c", "First", "climpt a b c").Add("x y z", "Shadowed", "climpt x y z"))
	for name, hostPageSize := range map[string]int{"one page": 0, "several pages": 1} {
		t.Run(name, func(t *testing.T) {
			host := newHostServer(&sdk.ServerOptions{PageSize: hostPageSize})
			newTestServer(root).Register(host)
			client := connectHost(t, host)

			names := client.listPromptNames(t)
			if expected := []string{"climpt", "greet", "x_y_z", "a_b_c"}; !slices.Equal(names, expected) {
				t.Errorf("prompts = %q, expected %q", names, expected)
			}
			for promptName, expected := range map[string]string{"climpt": "host climpt", "x_y_z": "host x_y_z", "a_b_c": "climpt a b c\n"} {
				text, err := client.getPromptText(t, promptName, nil)
				if text != expected {
					t.Errorf("prompts/get %s = %q, %v; expected %q", promptName, text, err, expected)
				}
			}
		})
	}
}

func TestRegisterKeepsHostCompletion(t *testing.T) {
	completeForHost := func(context.Context, *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
		return newCompleteResult([]string{"world"}, ""), nil
	}
	tests := []struct {
		name     string
		options  *sdk.ServerOptions
		expected []string
	}{
		{"host has a handler", &sdk.ServerOptions{CompletionHandler: completeForHost}, []string{"world"}},
		{"host has no handler", nil, nil},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			host := newHostServer(test.options)
			newTestServer(createTestProject(t)).Register(host)
			client := connectHost(t, host)
			if client.InitializeResult().Capabilities.Completions == nil {
				t.Error("the completions capability is not declared")
			}
			if values := requestCompletion(t, client, "greet", "name", ""); !slices.Equal(values, test.expected) {
				t.Errorf("completions of the host's prompt = %q, expected %q", values, test.expected)
			}
			if values := requestCompletion(t, client, memoPromptName, "edition", "b"); !slices.Equal(values, []string{"brief"}) {
				t.Errorf("completions of edition = %q, expected brief", values)
			}
		})
	}
}

func TestRegisterKeepsHostResources(t *testing.T) {
	host := newHostServer(nil)
	newTestServer(createTestProject(t)).Register(host)
	client := connectHost(t, host)
	page, err := client.ListResources(t.Context(), nil)
	fixture.RequireNoError(t, err)
	result, err := client.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: page.Resources[0].URI})
	fixture.RequireNoError(t, err)
	fixture.AssertContains(t, result.Contents[0].Text, "host status")
}

func TestRegisterNotifiesOfChanges(t *testing.T) {
	root := createTestProject(t)
	catalog := climpt.Open(root, nil)
	stopped := catalog.Watch(t.Context())
	t.Cleanup(func() { <-stopped })
	host := newHostServer(nil)
	NewServer(catalog, nil).Register(host)
	client := connectHost(t, host)
	client.listPromptNames(t)
	fixture.Files{}.Add("z z z", "New", "New.").Write(t, root)
	fixture.WaitUntil(t, "list_changed", func() bool { return client.promptChangeCount.Load() > 0 })
}
