package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/prompttest"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type testOptions struct {
	projectFlags
	update bool
	format reportFormat
}

func newTestCommand(p *process.Process) *cobra.Command {
	options := &testOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use:               "test [PATH...]",
		Long:              "Run the tests in " + prompttest.Directory + ", or in the given files and directories, offline.",
		Args:              requireOperands(0, math.MaxInt, "paths"),
		ValidArgsFunction: cobra.FixedCompletions([]string{"yml", "yaml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(command *cobra.Command, operands []string) error {
			return runTest(command.Context(), options, operands)
		},
	}
	command.Flags().BoolVar(&options.update, "update", false, "write the snapshots that are missing or differ")
	addFormatFlag(command, &options.format)
	options.addRootFlag(command)
	return command
}

func runTest(ctx context.Context, options *testOptions, operands []string) error {
	if err := options.format.validate(); err != nil {
		return err
	}
	catalog, err := options.openCatalog()
	if err != nil {
		return err
	}
	workingDirectory := disk.Dir(options.Dir)
	runOptions := prompttest.Options{Update: options.update, PrintMessages: render.PrintMessages}
	for _, operand := range operands {
		runOptions.Paths = append(runOptions.Paths, workingDirectory.GetAbsolutePath(operand))
	}
	report := prompttest.Run(ctx, catalog, runOptions)
	report.ConvertPaths(func(path string) string {
		return workingDirectory.GetRelativePath(catalog.Project().Tree().GetAbsolutePath(path))
	})

	if options.format == jsonReport {
		err = printTestReportJSON(options.Stdout, report)
	} else {
		err = printTestReport(options.Stdout, report, options.format)
	}
	if err != nil {
		return err
	}
	if report.CountFailedTests() > 0 || report.Diagnostics.Err() != nil {
		return process.ErrReported
	}
	return nil
}

func printTestReport(writer io.Writer, report prompttest.Report, format reportFormat) error {
	if err := printDiagnostics(writer, report.Diagnostics, format); err != nil {
		return err
	}
	var text strings.Builder
	for _, result := range report.Results {
		for _, warning := range result.Warnings {
			text.WriteString(formatTestMessage(result, frontmatter.SeverityWarning, warning, format))
		}
		for _, failure := range result.Failures {
			text.WriteString(formatTestMessage(result, frontmatter.SeverityError, failure.Message+"\n"+failure.Detail, format))
		}
		if result.UpdatedSnapshot != "" {
			fmt.Fprintf(&text, "Updated %s\n", render.FormatSingleLine(result.UpdatedSnapshot))
		}
	}
	failedCount := report.CountFailedTests()
	fmt.Fprintf(&text, "%d passed, %d failed", len(report.Results)-failedCount, failedCount)
	if len(report.Diagnostics) > 0 {
		text.WriteString(", " + render.FormatCount(len(report.Diagnostics), "error"))
	}
	_, err := fmt.Fprintln(writer, text.String())
	return err
}

// formatTestMessage formats a message of any number of lines at the test's position.
func formatTestMessage(result prompttest.Result, severity frontmatter.Severity, message string, format reportFormat) string {
	message = strings.TrimSuffix(message, "\n")
	diagnostic := frontmatter.Diagnostic{Path: result.Path, Pos: result.Pos, Severity: severity}
	if format == githubReport {
		diagnostic.Message = result.Name + ": " + message
		return formatAnnotation(diagnostic) + "\n"
	}
	firstLine, detail, hasDetail := strings.Cut(message, "\n")
	diagnostic.Message = result.Name + ": " + firstLine
	if !hasDetail {
		return diagnostic.String() + "\n"
	}
	return diagnostic.String() + "\n" + escapeMultilineText(detail) + "\n"
}

func printTestReportJSON(writer io.Writer, report prompttest.Report) error {
	type testJSON struct {
		Name            string               `json:"name"`
		Path            string               `json:"path"`
		Line            int                  `json:"line"`
		Passed          bool                 `json:"passed"`
		Failures        []prompttest.Failure `json:"failures,omitempty"`
		Warnings        []string             `json:"warnings,omitempty"`
		UpdatedSnapshot string               `json:"updatedSnapshot,omitempty"`
	}
	tests := make([]testJSON, len(report.Results))
	for index, result := range report.Results {
		tests[index] = testJSON{
			Name:            result.Name,
			Path:            result.Path,
			Line:            result.Pos.Line,
			Passed:          len(result.Failures) == 0,
			Failures:        result.Failures,
			Warnings:        result.Warnings,
			UpdatedSnapshot: result.UpdatedSnapshot,
		}
	}
	failedCount := report.CountFailedTests()
	return render.PrintJSON(writer, struct {
		Passed   int                     `json:"passed"`
		Failed   int                     `json:"failed"`
		Tests    []testJSON              `json:"tests"`
		Problems frontmatter.Diagnostics `json:"problems"`
	}{len(tests) - failedCount, failedCount, tests, append(frontmatter.Diagnostics{}, report.Diagnostics...)})
}
