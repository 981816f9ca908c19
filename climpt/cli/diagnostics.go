package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// reportFormat is the value of --format.
type reportFormat string

const (
	textReport   reportFormat = "text"
	jsonReport   reportFormat = "json"
	githubReport reportFormat = "github"
)

var reportFormats = []string{string(textReport), string(jsonReport), string(githubReport)}

func addFormatFlag(command *cobra.Command, format *reportFormat) {
	command.Flags().StringVar((*string)(format), "format", string(textReport), "the output `FORMAT`: text, json or github")
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(reportFormats, noFileCompletion)) // It fails only for an unknown flag.
}

func (f reportFormat) validate() error {
	if slices.Contains(reportFormats, string(f)) {
		return nil
	}
	return process.NewUsageError(fmt.Errorf("unknown --format %q: expected text, json or github", string(f)))
}

func printDiagnostics(writer io.Writer, diagnostics frontmatter.Diagnostics, format reportFormat) error {
	if format == jsonReport {
		return render.PrintJSON(writer, map[string]frontmatter.Diagnostics{"problems": append(frontmatter.Diagnostics{}, diagnostics...)})
	}
	var report strings.Builder
	for _, diagnostic := range diagnostics {
		if format == githubReport {
			report.WriteString(formatAnnotation(diagnostic))
		} else {
			report.WriteString(diagnostic.String())
		}
		report.WriteByte('\n')
	}
	_, err := io.WriteString(writer, report.String())
	return err
}

// The escapes of GitHub's workflow commands.
var (
	annotationMessageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationPropertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// formatAnnotation returns the workflow command that shows a diagnostic in a pull request.
func formatAnnotation(diagnostic frontmatter.Diagnostic) string {
	level := "error"
	if diagnostic.IsWarning() {
		level = "warning"
	}
	properties := "file=" + annotationPropertyEscaper.Replace(diagnostic.Path)
	if diagnostic.Line > 0 {
		properties += fmt.Sprintf(",line=%d,col=%d", diagnostic.Line, diagnostic.Col)
	}
	return frontmatter.EscapeControlCharacters("::" + level + " " + properties + "::" + annotationMessageEscaper.Replace(diagnostic.Message))
}
