package breakdown

import (
	"cmp"
	"io"
	"slices"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// stdinPath denotes [Request.Input] where a path is expected.
const stdinPath = "-"

// Request says what to render. Only the Name, or else the Path, is required.
type Request struct {
	Name
	// Path names a prompt file directly, in place of Name.
	Path       string
	Edition    string
	Adaptation string

	// Vars has the values of variables as text, by name, as --uv-NAME gives them. Each is
	// converted to the declared type. One that the prompt does not take is a warning.
	Vars map[string]string
	// RepeatedVars is like Vars, with every value of a repeated option. A variable of type
	// array takes each as an element, and any other takes the last.
	RepeatedVars map[string][]string
	// Values has typed values, by name, as [encoding/json] would marshal them. Vars takes
	// precedence. One that the prompt does not take is ignored.
	Values map[string]any
	// ValuesFile is a JSON or YAML file with more Values; "-" reads Input.
	ValuesFile string

	// Arguments are the words after the name in 'climpt run'.
	Arguments []string
	// ArgumentText is the string that Arguments were split from. The default is
	// Arguments joined by spaces.
	ArgumentText string
	// Input is read to its end, and only if the prompt takes input. It may be nil.
	Input io.Reader
	// From is an input file, and Files are more. One that names no file may be a glob,
	// and "-" is Input.
	From  string
	Files []string
	// Destination is a path for the prompt to mention; nothing is written there.
	Destination string
	// Dir is the absolute directory at which the request's paths start. The default is the project root.
	Dir string

	// Strict makes every warning an error.
	Strict bool
	// Confined is for requests from others. It limits input files to those that
	// [Project.ValidateConfinedPath] accepts, and refuses Path and ValuesFile.
	Confined bool
	// Remote is Confined for a caller on another machine. It refuses input files,
	// and the prompt gets relative paths.
	Remote bool
	// Log requests a line in the execution log.
	Log Log
}

// listInputFiles returns From and Files as one new list, without "-".
func (r Request) listInputFiles() []string {
	values := append([]string{r.From}, r.Files...)
	return slices.DeleteFunc(values, func(value string) bool { return value == "" || value == stdinPath })
}

// hasStdinOperand reports whether Input is given as the input file "-".
func (r Request) hasStdinOperand() bool {
	return r.From == stdinPath || slices.Contains(r.Files, stdinPath)
}

// getBaseDirectory returns the directory at which the request's paths start.
func (p *Project) getBaseDirectory(request Request) string {
	return cmp.Or(request.Dir, p.Tree().directory)
}

// resolveRequestPath returns the absolute form of a path in a request.
func (p *Project) resolveRequestPath(request Request, path string) string {
	base := p.getBaseDirectory(request)
	path = expandHome(path, p.Tree().homeDirectory)
	// For a confined request, following links would reveal which outside directories exist.
	if request.Confined || !p.Tree().IsOnDisk() {
		return joinPath(base, path)
	}
	return p.Tree().joinPhysicalPath(base, path)
}

// Message is one message of a rendered prompt.
type Message = template.Message

// Result is a rendered prompt. After an error only File and Warnings may be set.
type Result struct {
	// Text is the prompt as the command line prints it.
	Text string
	// Messages is the prompt by role. A prompt without roles has one user message.
	Messages []Message
	// Metadata is the prompt's frontmatter, or nil.
	Metadata *frontmatter.Value
	// File is the file that was rendered.
	File     File
	Warnings []string
}
