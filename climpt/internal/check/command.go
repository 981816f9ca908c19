package check

import (
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// command is what the checks of a whole library need of one name. It holds no body, so
// that memory does not grow with the size of the library's text.
type command struct {
	name     breakdown.Name
	variants []variant
}

type variant struct {
	file        *breakdown.File
	metadata    *frontmatter.Value
	description string
	isValid     bool // its frontmatter and body parse without an error
}

func isInProject(file *breakdown.File) bool {
	return file.Source.Name == breakdown.ProjectSourceName
}

// usesTemplateLanguage reports whether a file has Climpt's own declarations and syntaxes.
func usesTemplateLanguage(file *breakdown.File) bool {
	return file.IsNative() || file.Source.Format.Name() == format.Dotprompt.Name()
}

// checkCommand reads and checks the variants of one name, which all have the same source.
func (c *checker) checkCommand(files []breakdown.File) command {
	result := command{name: files[0].Name, variants: make([]variant, len(files))}
	var prompts []*breakdown.Prompt // those whose includes are resolved
	for index := range files {
		file := &files[index]
		result.variants[index].file = file
		if !usesTemplateLanguage(file) && !c.options.AllFormats {
			continue
		}
		prompt, err := breakdown.LoadPrompt(*file)
		c.reportError(file.FormatPath(), err)
		if prompt == nil {
			continue
		}
		if prompt.RenderError != nil {
			c.reportError(file.FormatPath(), prompt.RenderError)
			continue
		}
		result.variants[index] = variant{file: file, metadata: prompt.Metadata, description: prompt.Description, isValid: prompt.Diagnostics.Err() == nil}
		c.checkPrompt(prompt)
		if err == nil {
			prompts = append(prompts, prompt)
		}
	}
	if !isInProject(&files[0]) || !usesTemplateLanguage(&files[0]) || result.isStep() {
		return result
	}
	// With a variant missing, what it declares or uses would be reported wrongly.
	if len(prompts) == len(files) {
		c.checkDeclarations(prompts)
	}
	if files[0].IsNative() {
		c.checkVariants(files, prompts)
		c.checkWords(result.getPrimaryVariant())
	}
	return result
}

func (c *checker) checkPrompt(prompt *breakdown.Prompt) {
	file := &prompt.File
	for _, diagnostic := range prompt.Diagnostics {
		if isInProject(file) || !diagnostic.IsWarning() {
			c.report(diagnostic)
		}
	}
	if !isInProject(file) {
		return
	}
	c.checkTruncatedValues(prompt)
	if file.Source.Format.Name() == format.Skill.Name() {
		c.checkSkill(prompt)
	}
	if !usesTemplateLanguage(file) {
		return
	}
	c.checkFrontmatterKeys(prompt)
	c.checkYAML11(prompt)
	for _, body := range prompt.Program.Templates {
		c.checkBody(body)
	}
}

// isStep reports whether the command has frontmatter, and only that of steps.
func (c command) isStep() bool {
	hasStep := slices.ContainsFunc(c.variants, func(v variant) bool { return breakdown.IsStep(v.metadata) })
	return hasStep && !slices.ContainsFunc(c.variants, func(v variant) bool { return v.metadata != nil && !breakdown.IsStep(v.metadata) })
}

// getPrimaryVariant returns the default variant, or else the first.
func (c command) getPrimaryVariant() variant {
	index := slices.IndexFunc(c.variants, func(v variant) bool { return v.file.Variant == breakdown.DefaultVariant })
	return c.variants[max(index, 0)]
}
