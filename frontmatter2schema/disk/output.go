package disk

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// StandardOutput is the output name that selects [OutputOptions.Stdout].
const StandardOutput = "-"

// OutputOptions are the settings of [Dir.WriteOrCheckOutput].
type OutputOptions struct {
	CheckOnly      bool      // compare with the file instead of writing it
	ProtectedPaths []string  // the schemas and templates that the output must not replace
	RootDirectory  string    // if set, the write is confined to it as by [WriteFileInside]
	Stdout         io.Writer // receives the output named [StandardOutput]
}

// WriteOrCheckOutput delivers the generated file name: it applies [Dir.CheckOutput],
// or else [Dir.ValidateOutputPath] and an atomic write.
func (d Dir) WriteOrCheckOutput(name string, data []byte, options OutputOptions) error {
	if name == StandardOutput && options.Stdout != nil {
		if options.CheckOnly {
			return errors.New(`--check requires an output file to compare with, not "-"`)
		}
		_, err := options.Stdout.Write(data)
		return err
	}
	if options.CheckOnly {
		return d.CheckOutput(name, data)
	}
	if err := d.ValidateOutputPath(name, options.ProtectedPaths); err != nil {
		return err
	}
	if options.RootDirectory == "" {
		return d.WriteOutput(name, data)
	}
	return convertWriteError(name, WriteFileInside(options.RootDirectory, d.GetAbsolutePath(name), data))
}

// ValidateOutputPath refuses an output that is one of protectedPaths or that has frontmatter.
func (d Dir) ValidateOutputPath(name string, protectedPaths []string) error {
	files := HostFS{d}
	output, err := files.Stat(name)
	if err != nil || !output.Mode().IsRegular() {
		return nil // no content can be lost
	}
	for _, protectedPath := range protectedPaths {
		info, err := files.Stat(protectedPath)
		if err == nil && os.SameFile(info, output) {
			return newOutputError(name, "the output would replace a schema or template in use")
		}
	}
	if hasFrontmatter(files, name) {
		return newOutputError(name, "the output would replace a file that has frontmatter: check the order of the arguments")
	}
	return nil
}

func hasFrontmatter(files HostFS, name string) bool {
	file, err := files.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	prefix, _ := io.ReadAll(io.LimitReader(file, frontmatter.MaxSize))
	text := frontmatter.Decode(prefix)
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("+++")) {
		return true // TOML
	}
	parts := frontmatter.SplitText(text)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml":
		return false // "---" separates YAML documents
	case ".md", ".markdown":
		return parts.Line > 0
	}
	return parts.Closed
}

// CheckOutput fails if the file is missing, or differs from data in more than its
// text encoding, its line endings and a final newline.
func (d Dir) CheckOutput(name string, data []byte) error {
	// UTF-16 with CRLF at most quadruples the size; the rest allows for a formatter.
	maxSize := 4*int64(len(data)) + 1<<20
	existing, err := ReadFile(HostFS{d}, name, maxSize)
	if errors.Is(err, ErrTooLarge) {
		return newOutputError(name, "is out of date: generate it again")
	}
	if err != nil {
		return frontmatter.Diagnostics{frontmatter.ConvertError(name, err)}
	}
	if bytes.Equal(existing, data) {
		return nil
	}
	existing = normalizeText(existing)
	expected := normalizeText(data)
	if bytes.Equal(existing, expected) {
		return nil
	}
	if bytes.Equal(removeWhitespace(existing), removeWhitespace(expected)) {
		return newOutputError(name, "is out of date, in white space only (exclude it from formatters): generate it again")
	}
	return newOutputError(name, "is out of date: generate it again")
}

func normalizeText(content []byte) []byte {
	text := bytes.ReplaceAll(frontmatter.Decode(content), []byte("\r\n"), []byte("\n"))
	return bytes.TrimSuffix(text, []byte("\n"))
}

func removeWhitespace(text []byte) []byte {
	return bytes.Join(bytes.Fields(text), nil)
}

// WriteOutput is [WriteFile] for a name that is resolved against d. The error is
// [frontmatter.Diagnostics].
func (d Dir) WriteOutput(name string, data []byte) error {
	return convertWriteError(name, WriteFile(d.GetAbsolutePath(name), data))
}

func convertWriteError(name string, err error) error {
	if err == nil {
		return nil
	}
	diagnostic := frontmatter.ConvertError(name, err)
	diagnostic.Message = "cannot be written: " + diagnostic.Message
	return frontmatter.Diagnostics{diagnostic}
}

func newOutputError(name, message string) error {
	return frontmatter.Diagnostics{{Path: name, Message: message}}
}
