package breakdown

import (
	"strings"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// missingValue is a required variable that has no value.
type missingValue struct {
	reference template.Reference // has no Template if the variable is used only through the root context
	label     string
	help      string
}

// checkMissingValues returns an [ErrUnfilled] that names every required value that the request lacks.
func (r *renderer) checkMissingValues(variables *frontmatter.Value) error {
	missing := append(r.listMissingVariables(variables), r.listMissingBuiltins()...)
	if len(missing) == 0 {
		return nil
	}
	labels := make([]string, len(missing))
	var details []string
	for index, value := range missing {
		labels[index] = value.label
		if value.help != "" {
			details = append(details, "  "+value.label+": "+value.help)
		}
	}
	// An error in the frontmatter may be why a default is missing.
	if r.prompt.Diagnostics.Err() != nil {
		details = append(details, formatDiagnostics(r.prompt.Diagnostics)...)
	}
	err := NewError(ErrUnfilled, "no value for %s", strings.Join(labels, ", "))
	err.Details = details
	err.Path = r.file.FormatPath()
	if reference := missing[0].reference; reference.Template != nil {
		err.Path = reference.Template.Path
		err.Pos = reference.Template.GetPosition(reference.Start)
		err.End = reference.Template.GetPosition(reference.End)
	}
	return err
}

func (r *renderer) listMissingVariables(values *frontmatter.Value) []missingValue {
	isBound := make(map[string]bool, len(values.Fields))
	for _, field := range values.Fields {
		isBound[field.Key] = true
	}
	var missing []missingValue
	var references map[string]template.Reference
	for _, variable := range r.prompt.ListVariables() {
		if !variable.Required || isBound[variable.Name] {
			continue
		}
		if references == nil {
			references = r.prompt.indexUserReferences()
		}
		variable.Required = false // The message says so already.
		missing = append(missing, missingValue{
			reference: references[variable.Name],
			label:     VariableOptionPrefix + variable.Name,
			help:      FormatVariableHelp(variable),
		})
	}
	return missing
}

func (r *renderer) listMissingBuiltins() []missingValue {
	if r.prompt.Bind != nil {
		return nil
	}
	var missing []missingValue
	for _, reference := range r.prompt.Program.References {
		if !reference.Builtin || r.builtins[reference.Name] != nil {
			continue
		}
		if isReferenceRequired(reference, r.prompt.findDeclaration(reference.Name)) {
			missing = append(missing, missingValue{reference: reference, label: reference.Name, help: r.describeBuiltin(reference.Name)})
		}
	}
	return missing
}

// describeBuiltin says how to give a built-in variable its value.
func (r *renderer) describeBuiltin(name string) string {
	switch name {
	case template.VarInputText:
		supply := "give input on stdin or with -f FILE"
		if r.request.Confined {
			supply = "give the input as text (stdin)"
		}
		if len(r.request.listInputFiles()) > 0 {
			supply = "-f gave no text: name a file that is not empty"
		}
		return supply + `, or make it optional with defaults: {input_text: ""} in the frontmatter`
	case template.VarDestination:
		return "give a path with -o PATH"
	case template.VarInputFile, template.VarInputFiles:
		return "give a file with -f FILE"
	}
	return ""
}
