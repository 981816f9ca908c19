package breakdown

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Uses reports whether the loaded prompt refers to a built-in variable, such as [template.VarInputText].
func (p *Prompt) Uses(builtin string) bool { return p.findBuiltinReference(builtin) != nil }

func (p *Prompt) findBuiltinReference(name string) *template.Reference {
	for index, reference := range p.Program.References {
		if reference.Builtin && reference.Name == name {
			return &p.Program.References[index]
		}
	}
	return nil
}

// findDeclaration returns the declaration of a variable, or nil.
func (p *Prompt) findDeclaration(name string) *Variable {
	for index := range p.Variables {
		if p.Variables[index].Name == name {
			return &p.Variables[index]
		}
	}
	return nil
}

// TakesInput reports whether the loaded prompt uses or appends text from stdin.
func (p *Prompt) TakesInput() bool {
	return p.Bind != nil || p.Options.Stdin || p.Uses(template.VarInputText)
}

// TakesFiles reports whether the loaded prompt uses or appends input files.
func (p *Prompt) TakesFiles() bool {
	return p.TakesInput() || p.Options.File || p.Uses(template.VarInputFile) || p.Uses(template.VarInputFiles)
}

// RequiresInput reports whether rendering the loaded prompt fails without input.
func (p *Prompt) RequiresInput() bool {
	reference := p.findBuiltinReference(template.VarInputText)
	return p.Bind == nil && reference != nil && isReferenceRequired(*reference, p.findDeclaration(template.VarInputText))
}

// isReferenceRequired reports whether rendering fails if the request has no value for a
// reference. declaration may be nil.
func isReferenceRequired(reference template.Reference, declaration *Variable) bool {
	if declaration != nil {
		return declaration.Required && declaration.Default == nil
	}
	isDocumentation := reference.OnlyInCodeSpans && !reference.Builtin
	return reference.Required && !isDocumentation
}

// ListVariables returns the variables that --uv-NAME gives the loaded prompt: the declared
// ones, and then those that are only used. A variable of the profile is the Default, and
// Required means that rendering fails without a value.
func (p *Prompt) ListVariables() []Variable {
	references := p.indexUserReferences()
	variables := make([]Variable, 0, len(p.Variables))
	isListed := map[string]bool{}
	for _, declaration := range p.Variables {
		reference, isUsed := references[declaration.Name]
		if template.IsBuiltin(declaration.Name) && !isUsed {
			continue
		}
		declaration.Required = (isUsed || p.Program.UsesRootContext) && isReferenceRequired(reference, &declaration)
		isListed[declaration.Name] = true
		variables = append(variables, declaration)
	}
	for _, reference := range p.Program.References {
		if reference.Builtin || reference.Ambiguous || reference.OnlyInCodeSpans || isListed[reference.Name] {
			continue
		}
		variables = append(variables, Variable{Name: reference.Name, Type: p.getUndeclaredType(), Required: isReferenceRequired(reference, nil)})
	}
	profileValues := map[string]*frontmatter.Value{}
	for _, field := range p.File.getProfileVariables().Entries() {
		profileValues[field.Key] = field.Value
	}
	for index := range variables {
		if value := profileValues[variables[index].Name]; value != nil {
			variables[index].Default = value
			variables[index].Required = false
		}
	}
	return variables
}

// getUndeclaredType returns the type of a variable that has no declaration.
func (p *Prompt) getUndeclaredType() template.Type {
	if p.Template.Syntax == template.SyntaxHandlebars {
		return template.TypeAny
	}
	return template.TypeString
}

// indexUserReferences returns the references that are not built in, by name.
func (p *Prompt) indexUserReferences() map[string]template.Reference {
	references := make(map[string]template.Reference, len(p.Program.References))
	for _, reference := range p.Program.References {
		if !reference.Builtin {
			references[reference.Name] = reference
		}
	}
	return references
}

// FormatVariableHelp returns a variable's description, type and default on one line.
func FormatVariableHelp(variable Variable) string {
	var notes []string
	isPlainText := variable.Type == template.TypeString || variable.Type == template.TypeAny
	if !isPlainText || len(variable.Enum) > 0 {
		notes = append(notes, variable.DescribeType())
	}
	if variable.Required {
		notes = append(notes, "required")
	}
	if variable.Default != nil {
		notes = append(notes, "default: "+string(variable.Default.AppendJSON(nil, false)))
	}
	if len(notes) == 0 {
		return variable.Description
	}
	return strings.TrimSpace(variable.Description + " (" + strings.Join(notes, "; ") + ")")
}

// ListEditionsAndAdaptations returns the choices of -e and -a for a command: the
// declared ones, and then those that have one of the command's files.
func ListEditionsAndAdaptations(files []File, declared Options) (editions, adaptations []string) {
	editions = appendUnique(nil, declared.Editions...)
	adaptations = appendUnique([]string{DefaultVariant}, declared.Adaptations...)
	for _, file := range files {
		edition, adaptation := SplitVariant(file.Variant, declared.Editions)
		editions = appendUnique(editions, edition)
		adaptations = appendUnique(adaptations, adaptation)
	}
	return editions, adaptations
}

// appendUnique appends the non-empty items that list lacks.
func appendUnique(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// IsStep reports whether a prompt's frontmatter, which may be nil, is that of a step of an agent's
// own workflow, and does not also name a command. Such a prompt renders, but is not listed.
func IsStep(metadata *frontmatter.Value) bool {
	return metadata.Get("stepId") != nil && metadata.Get("c1") == nil
}
