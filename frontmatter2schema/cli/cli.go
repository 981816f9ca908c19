// Package cli is the frontmatter2schema command.
package cli

import (
	"context"
	_ "embed"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const programName = "frontmatter2schema"

const usage = `Validate the frontmatter of Markdown files against a JSON Schema, and build one document from it.

Usage:
  frontmatter2schema SCHEMA OUTPUT INPUT...
  frontmatter2schema SCHEMA INPUT OUTPUT
  frontmatter2schema process SCHEMA TEMPLATE INPUT OUTPUT [FORMAT]

An INPUT is a file, a directory (its .md, .markdown, .mdx and .mdc files) or a glob.
Frontmatter is YAML, TOML or JSON. OUTPUT may be - for stdout.

Flags:
`

//go:embed authoring.txt
var authoringHelp string

// Main runs the command and returns its exit status.
func Main(ctx context.Context, p process.Process) int {
	p.Program = programName
	return p.ReportError(runCommand(ctx, p))
}

func runCommand(ctx context.Context, p process.Process) error {
	var options commandOptions
	flags := pflag.NewFlagSet(programName, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	options.addFlags(flags)
	showHelp := flags.BoolP("help", "h", false, "show this help")
	showAuthoringHelp := flags.Bool("help-authoring", false, "explain schemas, directives and templates")
	showVersion := flags.BoolP("version", "v", false, "show the version")
	if err := flags.Parse(p.Args); err != nil {
		return process.NewUsageError(err)
	}
	isOnlyOperand := func(word string) bool { return flags.NArg() == 1 && flags.Arg(0) == word }
	switch {
	case *showAuthoringHelp:
		fmt.Fprint(p.Stdout, authoringHelp)
		return nil
	case *showHelp || len(p.Args) == 0 || isOnlyOperand("help"):
		fmt.Fprint(p.Stdout, usage+flags.FlagUsages())
		return nil
	case *showVersion || isOnlyOperand("version"):
		fmt.Fprintln(p.Stdout, programName, process.GetVersion())
		return nil
	}
	if err := options.parseOperands(flags.Args()); err != nil {
		return process.NewUsageError(err)
	}
	return generateOutput(ctx, p, &options)
}
