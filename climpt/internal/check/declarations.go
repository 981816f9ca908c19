package check

import (
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxSuggestionCandidateCount keeps the search for misspelled variables linear.
const maxSuggestionCandidateCount = 64

// variableSet has the variables that prompts declare, or those that they use.
type variableSet struct {
	names    map[string]bool
	builtins map[string]bool
	hasAll   bool // a template uses the root context as a whole
}

func newVariableSet() variableSet {
	return variableSet{names: map[string]bool{}, builtins: map[string]bool{}}
}

func (s *variableSet) addDeclarations(prompt *breakdown.Prompt) {
	for _, variable := range prompt.Variables {
		s.names[variable.Name] = true
	}
	// A registry entry has only these options to say which input a command takes.
	options := prompt.Options
	s.builtins[template.VarInputText] = s.builtins[template.VarInputText] || options.Stdin || options.File
	s.builtins[template.VarInputFile] = s.builtins[template.VarInputFile] || options.File
	s.builtins[template.VarInputFiles] = s.builtins[template.VarInputFile]
	s.builtins[template.VarDestination] = s.builtins[template.VarDestination] || options.Destination
}

func (s *variableSet) addReferences(prompt *breakdown.Prompt) {
	for _, reference := range prompt.Program.References {
		if reference.Builtin {
			s.builtins[reference.Name] = true
		} else {
			s.names[reference.Name] = true
		}
	}
	s.hasAll = s.hasAll || prompt.Program.UsesRootContext
}

// checkDeclarations compares what the variants of a command declare with what they use.
// A variant without frontmatter shares the declarations of the others.
func (c *checker) checkDeclarations(prompts []*breakdown.Prompt) {
	var described, undescribed []*breakdown.Prompt
	for _, prompt := range prompts {
		if prompt.Metadata == nil {
			undescribed = append(undescribed, prompt)
		} else if !breakdown.IsStep(prompt.Metadata) {
			described = append(described, prompt)
		}
	}
	sharedUses := newVariableSet()
	for _, prompt := range undescribed {
		sharedUses.addReferences(prompt)
	}
	sharedDeclarations := newVariableSet()
	for _, prompt := range described {
		declared := newVariableSet()
		declared.addDeclarations(prompt)
		c.checkUndeclared(prompt, declared, hasNames(prompt))
		c.checkUnused(prompt, sharedUses)
		c.checkTypes(prompt)
		if len(undescribed) > 0 {
			sharedDeclarations.addDeclarations(prompt)
		}
	}
	isRegistered := slices.ContainsFunc(described, hasNames)
	for _, prompt := range undescribed {
		// A plain prompt needs no frontmatter at all.
		if len(described) > 0 || prompt.Template.Syntax == template.SyntaxHandlebars {
			c.checkUndeclared(prompt, sharedDeclarations, isRegistered)
		}
	}
}

// hasNames reports whether a prompt is meant for a registry.
func hasNames(prompt *breakdown.Prompt) bool {
	return prompt.File.IsNative() && countNameKeys(prompt.Metadata) > 0
}

// checkUndeclared includes the built-in variables only for a prompt that a registry describes.
func (c *checker) checkUndeclared(prompt *breakdown.Prompt, declared variableSet, isRegistered bool) {
	count := 0
	for _, reference := range prompt.Program.References {
		var remedy string
		switch {
		case reference.Ambiguous, count == maxWarningCount:
		case reference.Builtin && isRegistered && !declared.builtins[reference.Name]:
			remedy = describeBuiltinDeclaration(reference.Name)
		case !reference.Builtin && !reference.OnlyInCodeSpans && !declared.names[reference.Name]:
			remedy = describeDeclaration(prompt, reference.Name)
		}
		if remedy == "" {
			continue
		}
		if reference.Template != prompt.Template {
			remedy += " (included by " + prompt.File.FormatPath() + ")"
		}
		count++
		tag := formatTag(prompt, reference.Name, reference.Builtin)
		c.report(reference.Template.NewDiagnostic(reference.Range, "%s is used but not declared: %s", tag, remedy).AsWarning())
	}
}

func describeBuiltinDeclaration(name string) string {
	switch name {
	case template.VarInputText:
		return "set options.stdin to true"
	case template.VarInputFile, template.VarInputFiles:
		return "set options.file to true"
	case template.VarDestination:
		return "set options.destination to true"
	}
	return ""
}

func describeDeclaration(prompt *breakdown.Prompt, name string) string {
	var candidates []string
	for _, variable := range prompt.Variables[:min(len(prompt.Variables), maxSuggestionCandidateCount)] {
		candidates = append(candidates, variable.Name)
	}
	key := "uv"
	if prompt.Template.Syntax == template.SyntaxHandlebars {
		key = "input.schema"
		candidates = append(candidates, listBuiltinNames()...)
	}
	if similar := spelling.FindSimilarWord(name, candidates...); similar != "" {
		return "did you mean " + formatTag(prompt, similar, template.IsBuiltin(similar)) + "?"
	}
	return "add it under " + key
}

func listBuiltinNames() []string {
	return []string{
		template.VarInputText, template.VarInputFile, template.VarInputFiles,
		template.VarDestination, template.VarPromptDirectory, template.VarSchemaFile,
	}
}

// formatTag returns a variable as the prompt's syntax prints it.
func formatTag(prompt *breakdown.Prompt, name string, isBuiltin bool) string {
	switch {
	case prompt.Template.Syntax == template.SyntaxHandlebars:
		return "{{" + name + "}}"
	case isBuiltin:
		return "{" + name + "}"
	}
	return "{" + template.UserVariablePrefix + name + "}"
}

// checkTypes warns of a declared type for which a Handlebars block silently does the wrong thing.
func (c *checker) checkTypes(prompt *breakdown.Prompt) {
	if prompt.Template.Syntax != template.SyntaxHandlebars {
		return
	}
	isIterated := map[string]bool{}
	for _, reference := range prompt.Program.References {
		isIterated[reference.Name] = reference.Iterated
	}
	for _, variable := range prompt.Variables {
		isScalar := variable.Type != template.TypeArray && variable.Type != template.TypeObject && variable.Type != template.TypeAny
		switch {
		case isScalar && isIterated[variable.Name]:
			c.reportWarning(prompt.MetadataSource.Path, variable.Pos,
				"the variable %q has the type %s, so {{#each}} over it is empty: declare %[1]s(array) in input.schema", variable.Name, variable.Type)
		case variable.Type == template.TypeString && prompt.Metadata.Get("defaults", variable.Name).Is(frontmatter.Bool):
			c.reportWarning(prompt.MetadataSource.Path, variable.Pos,
				`the variable %q is a string, and "false" is true in a condition: declare %[1]s: boolean in input.schema`, variable.Name)
		}
	}
}

func (c *checker) checkUnused(prompt *breakdown.Prompt, sharedUses variableSet) {
	uses := newVariableSet()
	uses.addReferences(prompt)
	path := prompt.MetadataSource.Path
	for _, variable := range prompt.Variables {
		isUsed := uses.names[variable.Name] || sharedUses.names[variable.Name] || uses.hasAll || sharedUses.hasAll
		if !isUsed && !template.IsBuiltin(variable.Name) {
			c.reportWarning(path, variable.Pos, "the variable %q is declared, but the body has no %s",
				variable.Name, formatTag(prompt, variable.Name, false))
		}
	}
	// Declared stdin and files need no placeholder, since they are appended to the body.
	if prompt.Options.Destination && !uses.builtins[template.VarDestination] && !sharedUses.builtins[template.VarDestination] {
		position := findPosition(prompt.Metadata, "options", "destination")
		c.reportWarning(path, position, "options.destination is true, but the body has no %s", formatTag(prompt, template.VarDestination, true))
	}
}
