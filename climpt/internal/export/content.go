package export

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxSkillSize is the size limit, in bytes, of all the files of one skill.
const maxSkillSize = 64 << 20

// inputMarker is the input with which a prompt is rendered. Unicode reserves the noncharacter U+FDD0 for such use.
const inputMarker = "\ufdd0input\ufdd0"

// ownerWriteMode is added to a copied file's mode, since the files of an installed package are read-only.
const ownerWriteMode fs.FileMode = 0o200

// outputFile is the expected state of one file.
type outputFile struct {
	path    string // relative to the project root, with forward slashes
	content []byte
	digest  string
	mode    fs.FileMode // 0 unless it is a copy of a skill's file
}

// createFiles sets the files of the source's entry in each target.
func (s *source) createFiles(project *breakdown.Project) frontmatter.Diagnostics {
	if len(s.outputs) == 0 {
		return nil
	}
	if s.isSkill() {
		return s.copySkill()
	}
	prompt, err := breakdown.LoadPrompt(s.file)
	if err != nil {
		return frontmatter.Diagnostics{frontmatter.ConvertError(s.file.FormatPath(), err)}
	}
	if breakdown.IsStep(prompt.Metadata) {
		return nil
	}
	if prompt.RenderError != nil {
		warning := frontmatter.ConvertError(s.file.FormatPath(), prompt.RenderError).AsWarning()
		warning.Message = "not exported: " + warning.Message
		return frontmatter.Diagnostics{warning}
	}
	if err := s.convertPrompt(project, prompt); err != nil {
		return frontmatter.Diagnostics{frontmatter.ConvertError(s.file.FormatPath(), err)}
	}
	return nil
}

func (s *source) copySkill() frontmatter.Diagnostics {
	skillFiles, diagnostics := format.ListSkillFiles(s.file)
	var totalSize int64
	for _, skillFile := range skillFiles {
		totalSize += skillFile.Size
	}
	if totalSize > maxSkillSize {
		return append(diagnostics, newDiagnostic(s.file.FormatPath(), "the skill's files are %v", disk.NewSizeError(maxSkillSize)))
	}
	for _, skillFile := range skillFiles {
		displayPath := path.Join(path.Dir(s.file.FormatPath()), skillFile.Path)
		if !lockfile.IsValidPath(skillFile.Path) {
			diagnostics = append(diagnostics, newDiagnostic(displayPath,
				"skipped: the name has a control character or a backslash, or is not UTF-8").AsWarning())
			continue
		}
		content, err := skillFile.ReadContent(maxSkillSize)
		if err != nil {
			return append(diagnostics, frontmatter.ConvertError(displayPath, err))
		}
		file := outputFile{content: content, digest: lockfile.ComputeDigest(content), mode: skillFile.Mode | ownerWriteMode}
		for _, output := range s.outputs {
			file.path = path.Join(output.target.Directory, output.entry.name, skillFile.Path)
			output.entry.files = append(output.entry.files, file)
		}
	}
	for _, output := range s.outputs {
		if output.entry.name != s.file.Name.Target {
			diagnostics = append(diagnostics, newDiagnostic(s.file.FormatPath(),
				"is copied unchanged to a directory named %s, and some clients require that to equal the skill's name",
				output.entry.name).AsWarning())
		}
	}
	return diagnostics
}

func (s *source) convertPrompt(project *breakdown.Project, prompt *breakdown.Prompt) error {
	document := newDocument(prompt)
	reason := findDelegationReason(prompt)
	if reason == "" {
		// Remote keeps this machine's absolute paths out of the text.
		result, err := project.RenderPrompt(prompt, breakdown.Request{ArgumentText: selectInput(prompt), Remote: true})
		if errors.Is(err, breakdown.ErrUnfilled) {
			reason = "requires a value"
		} else if err != nil {
			return err
		}
		document.Sections = strings.Split(strings.ReplaceAll(result.Text, "\r\n", "\n"), inputMarker)
	}
	for _, output := range s.outputs {
		document.Name = output.entry.name
		output.entry.DelegationReason = reason
		if err := output.createFile(prompt, document); err != nil {
			return err
		}
	}
	return nil
}

func selectInput(prompt *breakdown.Prompt) string {
	if prompt.TakesFiles() {
		return inputMarker
	}
	return ""
}

// newDocument returns a document without a name or text.
func newDocument(prompt *breakdown.Prompt) format.Document {
	document := format.Document{Description: prompt.Summarize(), ArgumentHint: format.GetArgumentHint(prompt), SourceFormat: prompt.File.Source.Format}
	switch strings.ToLower(prompt.Metadata.Get("disable-model-invocation").String()) {
	case "true", "yes", "on", "1":
		document.IsUserOnly = true
	}
	return document
}

// findDelegationReason returns why no client can render the prompt itself, or "".
func findDelegationReason(prompt *breakdown.Prompt) string {
	var options []string
	for _, variable := range prompt.ListVariables() {
		if variable.Required {
			options = append(options, breakdown.VariableOptionPrefix+variable.Name)
		}
	}
	usesOwnPath := prompt.Uses(template.VarPromptDirectory) || prompt.Uses(template.VarSchemaFile)
	switch {
	case len(options) > 0:
		return "requires " + strings.Join(options, ", ")
	case format.UsesPositions(prompt):
		return "takes arguments by position"
	case usesOwnPath && prompt.File.Source.Tree.Kind() == breakdown.PackageTree:
		return "has a path in its package"
	}
	return ""
}

// createFile sets the entry's one file, which has the document or else delegates to Climpt.
func (o output) createFile(prompt *breakdown.Prompt, document format.Document) error {
	var text string
	var err error
	if o.entry.DelegationReason == "" {
		text, err = o.target.FormatDocument(document)
	}
	if err != nil {
		o.entry.DelegationReason = err.Error()
	}
	if o.entry.DelegationReason != "" {
		text, err = formatDelegation(o.target, prompt, document)
	}
	if err != nil {
		return fmt.Errorf("cannot export to %s: %w in the command's name", o.target.Name, err)
	}
	content := []byte(text)
	o.entry.files = []outputFile{{path: o.target.FormatPath(document.Name), content: content, digest: lockfile.ComputeDigest(content)}}
	return nil
}
