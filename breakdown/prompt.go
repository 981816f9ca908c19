package breakdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Variable is a value that a prompt takes.
type Variable = template.Variable

// Prompt is a parsed prompt file of any format. Treat it as read-only.
type Prompt struct {
	File        File
	Title       string
	Description string // empty if the file declares none; see [Prompt.Summarize]
	// Examples are requests for which search should find the prompt.
	Examples []string
	Options  Options
	// Variables are the declared variables, built-in ones included. [Prompt.ListVariables]
	// adds those that are only used.
	Variables []Variable
	Template  *template.Template
	// Metadata is the frontmatter, or nil.
	Metadata *frontmatter.Value
	// MetadataSource is the YAML text of Metadata, which has the comments.
	MetadataSource template.Source
	// Diagnostics are the errors and warnings of the file that do not prevent rendering.
	Diagnostics frontmatter.Diagnostics
	// RenderError is set if the file is valid, but only its own application can render it.
	// Such a prompt is listed, and every render fails with this error.
	RenderError error

	// Bind is set by a format that has its own rule for arguments and input. Such a prompt
	// always takes input, and an optional variable without a value stays as written.
	Bind func(Invocation) Binding
	// Program is Template with its includes. [LoadPrompt] sets it.
	Program *template.Program
}

// Options is what the frontmatter key "options" declares.
type Options struct {
	Editions, Adaptations    []string
	File, Stdin, Destination bool
}

// Invocation is the arguments and input of one render, for [Prompt.Bind].
type Invocation struct {
	Arguments    []string
	ArgumentText string // the arguments as one string
	Input        string // stdin and the input files
	IsRemote     bool   // see [Request.Remote]
}

// Binding is the result of [Prompt.Bind].
type Binding struct {
	// Values are the values of the template's built-in placeholders, by name. A
	// placeholder without a value stays as written.
	Values map[string]string
	// Prefix precedes the body, and each of Appended follows it after a blank line.
	Prefix   string
	Appended []string
	Warnings []string
}

// ParseFrontmatter is the first step of a [Format.ParsePrompt]. It returns a prompt with
// the fields that frontmatter gives, and the body that follows. An invalid one-line value
// is taken as a string, and its error is added to the prompt's Diagnostics.
func ParseFrontmatter(file File, content []byte) (*Prompt, template.Source, error) {
	displayPath := file.FormatPath()
	parts := frontmatter.SplitText(content)
	metadata, recovered, err := parts.ParseLenient()
	if err != nil {
		return nil, template.Source{}, err
	}
	prompt := &Prompt{
		File:        file,
		Title:       getFieldIgnoringCase(metadata, "title").String(),
		Description: getFieldIgnoringCase(metadata, "description").String(),
		Examples:    metadata.Get("examples").Strings(),
		Metadata:    metadata,
	}
	prompt.MetadataSource = template.Source{Path: displayPath, Text: string(parts.YAML), Start: frontmatter.Pos{Line: parts.Line + 1, Col: 1}}
	prompt.addDiagnostics(recovered)
	body := template.Source{Path: displayPath, Text: string(parts.Body), Start: frontmatter.Pos{Line: parts.BodyLine, Col: 1}}
	return prompt, body, nil
}

// ParseBody is the second step of a [Format.ParsePrompt], for a format that uses Climpt's
// template syntaxes and declarations. It sets Template, Variables and Options.
func (p *Prompt) ParseBody(body template.Source, syntax template.Syntax) error {
	variables, diagnostics := template.ParseVariables(p.Metadata)
	// Without its schema a prompt would accept invalid values. An error in uv or defaults
	// at most leaves a variable without a value, which rendering reports.
	if p.Metadata.Get("input", "schema") != nil && diagnostics.Err() != nil {
		for _, diagnostic := range diagnostics {
			if !diagnostic.IsWarning() {
				return &diagnostic
			}
		}
	}
	parsed, err := template.Parse(body, syntax)
	if err != nil {
		return err
	}
	p.addDiagnostics(diagnostics)
	p.Variables = variables
	p.Options = ParseOptions(getFieldIgnoringCase(p.Metadata, "options"))
	p.Template = parsed
	return nil
}

func (p *Prompt) addDiagnostics(diagnostics frontmatter.Diagnostics) {
	for _, diagnostic := range diagnostics {
		diagnostic.Path = p.File.FormatPath()
		p.Diagnostics = append(p.Diagnostics, diagnostic)
	}
}

// ParseOptions reads the "options" value of frontmatter or of a registry entry, which may be nil.
func ParseOptions(options *frontmatter.Value) Options {
	getList := func(key string) []string {
		value := getFieldIgnoringCase(options, key)
		if isBlank(value) {
			return nil
		}
		return value.Strings()
	}
	getFlag := func(key string) bool { return strings.EqualFold(getFieldIgnoringCase(options, key).String(), "true") }
	return Options{
		Editions:    getList("edition"),
		Adaptations: getList("adaptation"),
		File:        getFlag("file"),
		Stdin:       getFlag("stdin"),
		Destination: getFlag("destination"),
	}
}

// getFieldIgnoringCase matches keys as registry generation does.
func getFieldIgnoringCase(object *frontmatter.Value, key string) *frontmatter.Value {
	if value := object.Get(key); value != nil {
		return value
	}
	for _, field := range object.Entries() {
		if strings.EqualFold(field.Key, key) {
			return field.Value
		}
	}
	return nil
}

// TrimLeadingSpace removes the white space at the start of a body, and advances its position.
func TrimLeadingSpace(body template.Source) template.Source {
	trimmed := strings.TrimLeftFunc(body.Text, unicode.IsSpace)
	removed := body.Text[:len(body.Text)-len(trimmed)]
	if lastNewline := strings.LastIndexByte(removed, '\n'); lastNewline >= 0 {
		body.Start = frontmatter.Pos{Line: body.Start.Line + strings.Count(removed, "\n"), Col: 1}
		removed = removed[lastNewline+1:]
	}
	body.Start.Col += utf8.RuneCountInString(removed)
	body.Text = trimmed
	return body
}

// LoadPrompt reads and parses a file that a [Project] has listed, with its includes.
// After an error in an include it also returns the prompt, with a Program that lacks the includes.
func LoadPrompt(file File) (*Prompt, error) {
	prompt, err := readPrompt(file)
	if err != nil {
		return nil, newFileError(ErrTemplate, file.FormatPath(), err)
	}
	loader := newIncludeLoader(prompt)
	prompt.Program, err = template.Link(prompt.Template, loader.loadInclude)
	if err == nil {
		return prompt, nil
	}
	prompt.Program, _ = template.Link(prompt.Template, nil) // Only an include can fail.
	return prompt, newFileError(ErrTemplate, file.FormatPath(), err)
}

func readPrompt(file File) (*Prompt, error) {
	content, err := file.Source.Tree.ReadPromptFile(file.Path)
	if err != nil {
		return nil, err
	}
	text, err := frontmatter.DecodeText(content)
	if err != nil {
		return nil, err
	}
	return file.Source.Format.ParsePrompt(file, text)
}
