package breakdown

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// renderer is the state of one call of [Project.Render].
type renderer struct {
	project *Project
	request Request
	file    File
	prompt  *Prompt

	builtins map[string]*frontmatter.Value
	prefix   string   // precedes the body
	appended []string // each follows the body after a blank line
	hasStdin bool     // request.Input gave text
	warnings []string
}

// Render renders the prompt that the request selects.
func (p *Project) Render(request Request) (Result, error) { return p.RenderPrompt(nil, request) }

// RenderPrompt is [Project.Render] for a prompt that [LoadPrompt] returned, so it reads no
// template. If prompt is nil, the request selects one.
func (p *Project) RenderPrompt(prompt *Prompt, request Request) (Result, error) {
	startTime := time.Now()
	request.Confined = request.Confined || request.Remote
	r := &renderer{project: p, request: request, prompt: prompt, builtins: map[string]*frontmatter.Value{}}
	messages, err := r.renderMessages()
	if request.Log.File != "" {
		if logErr := r.writeLog(err, startTime); logErr != nil {
			r.addWarning("cannot write the log %s: %v", request.Log.File, unwrapPathError(logErr))
		}
	}
	result := Result{File: r.file, Warnings: r.warnings}
	if err != nil {
		return result, err
	}
	result.Messages = messages
	result.Text = template.FormatMessages(messages)
	result.Metadata = r.prompt.Metadata
	return result, nil
}

func (r *renderer) addWarning(format string, args ...any) {
	r.warnings = append(r.warnings, frontmatter.EscapeControlCharacters(fmt.Sprintf(format, args...)))
}

func (r *renderer) loadPrompt() error {
	if r.prompt != nil {
		r.file = r.prompt.File
		return nil
	}
	var err error
	r.file, r.warnings, err = r.project.SelectFile(r.request)
	if err != nil {
		return err
	}
	r.prompt, err = LoadPrompt(r.file)
	return err
}

func (r *renderer) renderMessages() ([]Message, error) {
	if err := r.loadPrompt(); err != nil {
		return nil, err
	}
	if r.prompt.RenderError != nil {
		return nil, newFileError(ErrTemplate, r.file.FormatPath(), r.prompt.RenderError)
	}
	r.warnOfUnreadDeclarations()
	// Variables come first, so that a mistyped one fails before stdin is awaited.
	variables, err := r.bindVariables()
	if err != nil {
		return nil, err
	}
	if err := r.bindInput(); err != nil {
		return nil, err
	}
	r.bindPaths()
	if err := r.checkMissingValues(variables); err != nil {
		return nil, err
	}
	isOptional := r.prompt.collectOptionalNames()
	messages, err := r.prompt.Program.Execute(template.Data{
		Variables:  variables,
		Builtins:   r.builtins,
		IsOptional: func(name string) bool { return isOptional[name] },
	})
	if errors.Is(err, template.ErrMissingValue) {
		return nil, newFileError(ErrUnfilled, r.file.FormatPath(), err)
	}
	if err != nil {
		return nil, newFileError(ErrTemplate, r.file.FormatPath(), err)
	}
	if r.request.Strict && len(r.warnings) > 0 {
		return nil, r.promoteWarnings()
	}
	return appendParagraphs(prependText(messages, r.prefix), r.appended), nil
}

// warnOfUnreadDeclarations reports invalid YAML that was taken as a string where rendering
// needs a mapping. The prompt would otherwise lose its input or its types unnoticed.
func (r *renderer) warnOfUnreadDeclarations() {
	for _, key := range []string{"options", "input"} {
		value := r.prompt.Metadata.Get(key)
		if !value.Is(frontmatter.String) || !strings.HasPrefix(value.Text, "{") {
			continue
		}
		for _, diagnostic := range r.prompt.Diagnostics {
			if diagnostic.Line == value.Line {
				r.addWarning("%s is ignored: %s", key, formatDiagnostic(diagnostic))
				break
			}
		}
	}
}

// collectOptionalNames returns the set of variables that print nothing if they have no value.
func (p *Prompt) collectOptionalNames() map[string]bool {
	if p.Bind != nil {
		return nil
	}
	isOptional := map[string]bool{}
	for _, declaration := range p.Variables {
		if !declaration.Required {
			isOptional[declaration.Name] = true
		}
	}
	return isOptional
}

// promoteWarnings moves the warnings into an error.
func (r *renderer) promoteWarnings() error {
	err := NewError(ErrStrict, "%s", r.warnings[0])
	err.Details = r.warnings[1:]
	r.warnings = nil
	return err
}

func prependText(messages []Message, prefix string) []Message {
	if prefix == "" {
		return messages
	}
	if len(messages) == 0 {
		return appendParagraphs(nil, []string{prefix})
	}
	firstPart := &messages[0].Parts[0]
	firstPart.Text = prefix + firstPart.Text
	return messages
}

// appendParagraphs adds each paragraph, after a blank line, to the final user message.
func appendParagraphs(messages []Message, paragraphs []string) []Message {
	text := joinParagraphs(paragraphs...)
	if text == "" {
		return messages
	}
	if len(messages) == 0 || messages[len(messages)-1].Role != template.RoleUser {
		messages = append(messages, Message{Role: template.RoleUser})
	}
	message := &messages[len(messages)-1]
	if len(message.Parts) == 0 || message.Parts[len(message.Parts)-1].URL != "" {
		message.Parts = append(message.Parts, template.Part{})
	}
	part := &message.Parts[len(message.Parts)-1]
	body := strings.TrimRight(part.Text, "\r\n")
	if body != "" {
		body += "\n\n"
	}
	part.Text = body + text + "\n" // One concatenation, so that a large input is copied once.
	return messages
}

// joinParagraphs joins the non-empty paragraphs with blank lines.
func joinParagraphs(paragraphs ...string) string {
	var nonEmpty []string
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			nonEmpty = append(nonEmpty, paragraph)
		}
	}
	return strings.Join(nonEmpty, "\n\n")
}

// getArgumentText returns the request's arguments as one string.
func (r *renderer) getArgumentText() string {
	return cmp.Or(r.request.ArgumentText, strings.Join(r.request.Arguments, " "))
}
