// Package flags parses the command lines that have flags and no operands.
package flags

import (
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// Parse adds --help and --version to flagSet, and parses p.Args. If that ends the command,
// it returns true and the exit status. usageFormat takes the program's name and the list of flags.
func Parse(p process.Process, flagSet *pflag.FlagSet, usageFormat string) (done bool, status int) {
	flagSet.SetOutput(io.Discard)
	flagSet.SortFlags = false
	showHelp := flagSet.BoolP("help", "h", false, "show this help")
	showVersion := flagSet.BoolP("version", "v", false, "show the version")
	if err := flagSet.Parse(p.Args); err != nil {
		return true, p.ReportError(process.NewUsageError(err))
	}
	if *showHelp {
		fmt.Fprintf(p.Stdout, usageFormat, p.Program, flagSet.FlagUsages())
		return true, 0
	}
	if *showVersion {
		fmt.Fprintln(p.Stdout, "Climpt", process.GetVersion())
		return true, 0
	}
	if flagSet.NArg() > 0 {
		return true, p.ReportError(process.NewUsageError(fmt.Errorf("unexpected operand %q: this command takes only flags", flagSet.Arg(0))))
	}
	return false, 0
}
