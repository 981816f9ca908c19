// Command frontmatter2schema validates and aggregates the frontmatter of Markdown files.
package main

import (
	"context"
	"os"

	"github.com/climpt-go/climpt/frontmatter2schema/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func main() {
	os.Exit(cli.Main(context.Background(), process.GetCurrent()))
}
