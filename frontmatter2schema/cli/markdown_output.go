package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxSizeDifference bounds how much larger than the new output an existing one may be.
const maxSizeDifference = 256 << 20

// validateMarkdownOutput refuses to replace a Markdown file that is not an earlier output.
func validateMarkdownOutput(files disk.HostFS, options *commandOptions, data []byte) error {
	path := options.outputPath
	if !f2s.IsMarkdownFile(path) {
		return nil
	}
	existing, err := disk.ReadFile(files, path, int64(len(data))+maxSizeDifference)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, disk.ErrNotRegular):
		return nil
	case err != nil:
		return f2s.Problems{frontmatter.ConvertError(path, err)}
	case len(existing) == 0 || bytes.Equal(existing, data):
		return nil
	}
	// --force does not override this refusal, so it is reported first.
	if err := files.ValidateOutputPath(path, nil); err != nil {
		return err
	}
	if line := f2s.FindHandwrittenLine(existing); line > 0 {
		return f2s.Problems{frontmatter.NewDiagnostic(path, frontmatter.Pos{Line: line, Col: 1},
			"the output would replace text that is not generated: check the order of the arguments, or pass --force")}
	}
	if isFirstGlobMatch(files, options) && !bytes.Equal(getFirstLabel(existing), getFirstLabel(data)) {
		return fmt.Errorf("%s would be replaced, but looks like the first of the inputs: put OUTPUT before them, or pass --force", path)
	}
	return nil
}

// isFirstGlobMatch reports whether the operands can be the shell's expansion of
// "SCHEMA *.md": the output then sorts before the Markdown file that follows it.
func isFirstGlobMatch(files disk.HostFS, options *commandOptions) bool {
	output := options.outputPath
	firstInput := options.inputs[0]
	if !f2s.IsMarkdownFile(firstInput) || !files.HasPath(firstInput) || slices.Contains(options.inputs, output) {
		return false
	}
	return output < firstInput || strings.ToLower(output) < strings.ToLower(firstInput)
}

// getFirstLabel returns the first heading or key, which all outputs of one template share.
func getFirstLabel(markdown []byte) []byte {
	end := bytes.IndexAny(markdown, ":\r\n")
	return markdown[:max(0, end)]
}
