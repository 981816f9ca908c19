// Command breakdown prints a prompt with its placeholders filled.
package main

import (
	"os"

	"github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func main() { os.Exit(cli.Main(process.GetCurrent())) }
