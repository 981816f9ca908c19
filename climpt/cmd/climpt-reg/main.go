// Command climpt-reg generates an agent's registry.json.
package main

import (
	"context"
	"os"

	"github.com/climpt-go/climpt/climpt/internal/cli/regcmd"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func main() { os.Exit(regcmd.Main(context.Background(), process.GetCurrent())) }
