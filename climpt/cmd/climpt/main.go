// Command climpt renders, finds and checks a project's prompts.
package main

import (
	"context"
	"os"

	"github.com/climpt-go/climpt/climpt/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func main() { os.Exit(cli.Main(context.Background(), process.GetCurrent())) }
