// Command climpt-mcp serves a project's prompts over MCP.
package main

import (
	"context"
	"os"

	"github.com/climpt-go/climpt/climpt/internal/cli/mcpcmd"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func main() { os.Exit(mcpcmd.Main(context.Background(), process.GetCurrent())) }
