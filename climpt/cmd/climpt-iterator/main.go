// Command climpt-iterator runs Claude Code until a goal is verifiably met.
package main

import (
	"context"
	"os"

	"github.com/climpt-go/climpt/climpt/internal/cli/iteratecmd"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func main() { os.Exit(iteratecmd.Main(context.Background(), process.GetCurrent())) }
