// Package regcmd is the command line of 'climpt reg' and climpt-reg.
package regcmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/cli/flags"
	"github.com/climpt-go/climpt/climpt/reg"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const usageFormat = `Generate an agent's registry.json from the frontmatter of its prompts.

Usage:
  %s [flags]

A path is relative to the agent directory, unless it starts with . or is absolute,
or --base is a project root.

Flags:
%s`

type commandOptions struct {
	paths                           reg.Paths
	check, strict, lenient, verbose bool
}

// Main runs the command and returns its exit status.
func Main(ctx context.Context, p process.Process) int {
	var options commandOptions
	flagSet := pflag.NewFlagSet(p.Program, pflag.ContinueOnError)
	flagSet.StringVar(&options.paths.Base, "base", "", "the agent directory or project root `DIR` (default .agent/climpt)")
	flagSet.StringVar(&options.paths.Input, "input", "", "the prompts: a file, directory or `GLOB` (default: the Markdown files below prompts)")
	flagSet.StringVar(&options.paths.Output, "output", "", "the `FILE` to write, or - for stdout (default registry.json)")
	flagSet.StringVar(&options.paths.Schema, "schema", "", "the schema `FILE` (default frontmatter-to-schema/registry.schema.json, else built in)")
	flagSet.StringVar(&options.paths.Template, "template", "", "the container template `FILE`, or the schema")
	flagSet.BoolVar(&options.check, "check", false, "write nothing; fail if the output is missing or out of date")
	flagSet.BoolVar(&options.strict, "strict", false, "treat warnings as errors")
	flagSet.BoolVar(&options.lenient, "lenient", false, "treat schema violations as warnings")
	flagSet.BoolVar(&options.verbose, "verbose", false, "list the skipped files")
	if done, status := flags.Parse(p, flagSet, usageFormat); done {
		return status
	}
	return p.ReportError(runGenerator(ctx, p, options))
}

func runGenerator(ctx context.Context, p process.Process, options commandOptions) error {
	writesToStdout := options.paths.Output == disk.StandardOutput
	if options.check && writesToStdout {
		return process.NewUsageError(errors.New(`--check requires an output file to compare with, not "-"`))
	}
	sourceDate, err := p.GetSourceDate()
	if err != nil {
		return err
	}
	options.paths.WorkingDirectory = p.Dir
	generator, err := reg.New(breakdown.FindRoot(p.Dir, p.GetHomeDirectory()), &options.paths)
	if err != nil {
		return err
	}
	result, err := generator.Generate(ctx, &f2s.Options{
		Strict:   options.strict,
		Lenient:  options.lenient,
		Now:      sourceDate,
		Progress: p.NewProgressReporter("Reading files"),
	})
	if err != nil {
		return err
	}
	if options.verbose {
		p.PrintSkippedPaths(result.Skipped)
	}
	p.PrintDiagnostics(result.Problems)

	outputName := generator.Output
	summaryWriter := p.Stdout
	switch {
	case writesToStdout:
		outputName = disk.StandardOutput
		summaryWriter = p.Stderr
		_, err = p.Stdout.Write(result.JSON)
	case options.check:
		err = generator.Check(result)
	default:
		err = generator.Write(result)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(summaryWriter, "%s: %s\n", cli.FormatCount(result.CountCommands(), "command"), frontmatter.EscapeControlCharacters(outputName))
	return err
}
