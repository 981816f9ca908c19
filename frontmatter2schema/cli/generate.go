package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func generateOutput(ctx context.Context, p process.Process, options *commandOptions) error {
	files := disk.HostFS{Dir: disk.Dir(p.Dir)}
	sourceDate, err := p.GetSourceDate()
	if err != nil {
		return err
	}
	schema, err := compileSchema(files, options)
	if err != nil {
		return err
	}
	inputs := make([]string, len(options.inputs))
	for index, input := range options.inputs {
		inputs[index] = files.GetRelativePath(input)
	}
	result, err := schema.Generate(ctx, files, inputs, &f2s.Options{
		Strict:   options.strict,
		Lenient:  options.lenient,
		Exclude:  normalizeGlobs(files, options.excludeGlobs),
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

	format := cmp.Or(options.format, f2s.DetectFormat(options.outputPath), schema.GetDefaultFormat())
	data, err := f2s.Encode(result.Value, format)
	if err != nil {
		return fmt.Errorf("%s: %w", options.outputPath, err)
	}
	if !options.checkOnly && !options.force {
		if err := validateMarkdownOutput(files, options, data); err != nil {
			return err
		}
	}
	outputOptions := disk.OutputOptions{CheckOnly: options.checkOnly, ProtectedPaths: schema.ListFiles(), Stdout: p.Stdout}
	if err := files.WriteOrCheckOutput(options.outputPath, data, outputOptions); err != nil {
		return err
	}
	if options.printSummary || options.verbose {
		printSummary(p, result, options.outputPath)
	}
	return nil
}

func compileSchema(files disk.HostFS, options *commandOptions) (*f2s.Schema, error) {
	var compileOptions f2s.CompileOptions
	if options.templatePath != "" {
		compileOptions.Template = files.GetRelativePath(options.templatePath)
	}
	return f2s.Compile(files, files.GetRelativePath(options.schemaPath), &compileOptions)
}

// normalizeGlobs gives each glob that is a path the form that the inputs have.
func normalizeGlobs(files disk.HostFS, globs []string) []string {
	normalized := make([]string, len(globs))
	for index, glob := range globs {
		normalized[index] = filepath.ToSlash(glob)
		if filepath.IsAbs(glob) || strings.HasPrefix(glob, "..") {
			normalized[index] = "./" + files.GetRelativePath(glob)
		}
	}
	return normalized
}

func printSummary(p process.Process, result *f2s.Result, outputPath string) {
	stream := p.Stdout
	if outputPath == disk.StandardOutput {
		stream = p.Stderr
	}
	fmt.Fprintf(stream, "%d documents: %s\n", result.Documents, outputPath)
}
