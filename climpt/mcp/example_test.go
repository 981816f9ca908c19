package mcp_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/mcp"
)

func openExampleCatalog() *climpt.Catalog {
	root, err := filepath.Abs("../testdata/project")
	if err != nil {
		log.Fatal(err)
	}
	return climpt.Open(root, nil)
}

func connectExampleClient(transport sdk.Transport) *sdk.ClientSession {
	client := sdk.NewClient(&sdk.Implementation{Name: "example"}, nil)
	session, err := client.Connect(context.Background(), transport, nil)
	if err != nil {
		log.Fatal(err)
	}
	return session
}

func ExampleNewServer() {
	server := mcp.NewServer(openExampleCatalog(), nil)

	// A program passes os.Stdin and os.Stdout.
	input := strings.NewReader(`
{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"example","version":"1"}}}
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"execute","arguments":{"c1":"code","c2":"review","c3":"patch","stdin":"x"}}}`)
	var output strings.Builder
	if err := server.Serve(context.Background(), input, &output); err != nil {
		log.Fatal(err)
	}
	responses := strings.Split(output.String(), "\n")
	fmt.Println(responses[1])
	// Output: {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"Find the bugs in: x\n"}]}}
}

func ExampleServer_Register() {
	sdkServer := sdk.NewServer(&sdk.Implementation{Name: "acme"}, nil)
	sdk.AddTool(sdkServer, &sdk.Tool{Name: "get_status"}, func(context.Context, *sdk.CallToolRequest, any) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "healthy"}}}, nil, nil
	})
	mcp.NewServer(openExampleCatalog(), nil).Register(sdkServer)

	ctx := context.Background()
	serverTransport, clientTransport := sdk.NewInMemoryTransports()
	if _, err := sdkServer.Connect(ctx, serverTransport, nil); err != nil {
		log.Fatal(err)
	}
	session := connectExampleClient(clientTransport)
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(tool.Name)
	}
	// Unordered output:
	// describe
	// execute
	// get_status
	// reload
	// search
}

func ExampleServer_NewHTTPHandler() {
	handler := mcp.NewServer(openExampleCatalog(), nil).NewHTTPHandler(nil)
	httpServer := httptest.NewServer(handler)

	session := connectExampleClient(&sdk.StreamableClientTransport{Endpoint: httpServer.URL + mcp.HTTPPath})
	prompt, err := session.GetPrompt(context.Background(), &sdk.GetPromptParams{Name: "code_review_patch", Arguments: map[string]string{"input": "x"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(prompt.Messages[0].Content.(*sdk.TextContent).Text)

	handler.Close()
	httpServer.Close()
	// Output: Find the bugs in: x
}
