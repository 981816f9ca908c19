// Command server is an MCP server in one binary: it serves the prompts that are
// embedded in it beside a tool of its own, over stdin and stdout.
//
//	go run examples/server/main.go
package main

import (
	"context"
	"embed"
	"log"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/mcp"
)

// The prefix all: includes partials, whose names start with an underscore.
//
//go:embed all:prompts
var library embed.FS

func main() {
	log.SetFlags(0)
	if err := serve(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "acme", Version: "1.0.0"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "get_time", Description: "Return the current time in a time zone"}, getTime)

	catalog := climpt.OpenFS(library, nil)
	catalog.Watch(ctx) // keeps the library in memory between requests
	mcp.NewServer(catalog, nil).Register(server)
	return server.Run(ctx, &sdk.StdioTransport{})
}

type timeInput struct {
	Zone string `json:"zone,omitempty" jsonschema:"An IANA time zone; default UTC"`
}

type timeOutput struct {
	Time string `json:"time"`
}

func getTime(_ context.Context, _ *sdk.CallToolRequest, input timeInput) (*sdk.CallToolResult, timeOutput, error) {
	location, err := time.LoadLocation(input.Zone)
	if err != nil {
		return nil, timeOutput{}, err
	}
	return nil, timeOutput{Time: time.Now().In(location).Format(time.RFC3339)}, nil
}
