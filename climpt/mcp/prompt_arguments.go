package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/format"
)

// The prompt arguments that are not variables.
const (
	inputArgument       = "input"
	fileArgument        = "file"
	destinationArgument = "destination"
	editionArgument     = "edition"
	adaptationArgument  = "adaptation"
)

// promptArgument is an argument of an MCP prompt.
type promptArgument struct {
	sdk.PromptArgument
	choices  []string                                       // the values to complete
	setValue func(request *breakdown.Request, value string) // applies a non-empty value
}

// bindPromptArguments converts the argument values of prompts/get to a render request.
func (v *catalogView) bindPromptArguments(command *climpt.Command, values map[string]string) (breakdown.Request, error) {
	arguments := v.listPromptArguments(command, values[editionArgument], values[adaptationArgument])
	values, overflowWords, err := extractOverflowWords(values, len(arguments))
	if err != nil {
		return breakdown.Request{}, err
	}
	if len(overflowWords) > 0 {
		name := arguments[0].Name
		values[name] = joinShellWords(slices.Insert(overflowWords, 0, values[name]))
	}
	var knownNames []string
	for _, argument := range arguments {
		knownNames = append(knownNames, argument.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] != "" && !slices.Contains(knownNames, name) {
			return breakdown.Request{}, newInvalidParamsError("unknown argument %q: this prompt takes %q", name, knownNames)
		}
	}
	request := breakdown.Request{Name: command.Name, Vars: map[string]string{}, Values: map[string]any{}}
	for _, argument := range arguments {
		value := values[argument.Name]
		if value != "" { // clients send "" for an argument that the user left blank
			argument.setValue(&request, value)
		} else if argument.Required && argument.Name != inputArgument { // rendering explains a missing input
			return breakdown.Request{}, newInvalidParamsError("argument %q is required", argument.Name)
		}
	}
	return request, nil
}

// listPromptArguments returns the arguments of all the variants of command, in the order of a
// client's positional arguments. Only those that the given variant requires are required.
func (v *catalogView) listPromptArguments(command *climpt.Command, edition, adaptation string) []promptArgument {
	files, _ := v.catalog.Project().ListFiles(command.Name) // Rendering reports the errors.
	var variants []*breakdown.Prompt
	for _, file := range files {
		if prompt, _ := breakdown.LoadPrompt(file); prompt != nil {
			variants = append(variants, prompt)
		}
	}
	selected := findVariant(variants, breakdown.FormatVariant(edition, adaptation))
	if selected == nil {
		selected = findVariant(variants, breakdown.FormatVariant(edition, ""))
	}
	takesFile := command.Options.File && !v.isRemote

	var arguments []promptArgument
	if command.Options.Stdin || slices.ContainsFunc(variants, (*breakdown.Prompt).TakesInput) {
		argument := newInputArgument(selected)
		argument.Required = selected != nil && selected.RequiresInput() && !takesFile
		arguments = append(arguments, argument)
	}
	arguments = append(arguments, listVariableArguments(selected, variants)...)
	if takesFile {
		arguments = append(arguments, newPromptArgument(fileArgument, "A file of the project to work on",
			func(request *breakdown.Request, value string) { request.From = value }))
	}
	if command.Options.Destination {
		arguments = append(arguments, newPromptArgument(destinationArgument, "The path of the result",
			func(request *breakdown.Request, value string) { request.Destination = value }))
	}
	editions, adaptations := breakdown.ListEditionsAndAdaptations(files, command.Options)
	arguments = appendChoiceArgument(arguments, editionArgument, editions,
		func(request *breakdown.Request, value string) { request.Edition = value })
	return appendChoiceArgument(arguments, adaptationArgument, adaptations,
		func(request *breakdown.Request, value string) { request.Adaptation = value })
}

func findVariant(variants []*breakdown.Prompt, variant string) *breakdown.Prompt {
	for _, prompt := range variants {
		if prompt.File.Variant == variant {
			return prompt
		}
	}
	return nil
}

func newPromptArgument(name, description string, setValue func(*breakdown.Request, string)) promptArgument {
	return promptArgument{PromptArgument: sdk.PromptArgument{Name: name, Description: description}, setValue: setValue}
}

// newInputArgument returns stdin as an argument, or for the format of another client
// the text after the command's name. prompt may be nil.
func newInputArgument(prompt *breakdown.Prompt) promptArgument {
	if prompt == nil || prompt.Bind == nil {
		return newPromptArgument(inputArgument, "The text to work on", func(request *breakdown.Request, value string) {
			request.Input = strings.NewReader(value)
		})
	}
	description := "The arguments"
	if hint := format.GetArgumentHint(prompt); hint != "" {
		description += ": " + hint
	}
	return newPromptArgument(inputArgument, description, func(request *breakdown.Request, value string) {
		request.ArgumentText = strings.TrimSpace(value)
		request.Arguments = splitShellWords(value)
	})
}

// appendChoiceArgument appends an argument for choices, unless the only choice is the default.
func appendChoiceArgument(arguments []promptArgument, name string, choices []string, setValue func(*breakdown.Request, string)) []promptArgument {
	if len(choices) == 0 || slices.Equal(choices, []string{breakdown.DefaultVariant}) {
		return arguments
	}
	argument := newPromptArgument(name, "One of: "+strings.Join(choices, ", "), setValue)
	argument.choices = choices
	return append(arguments, argument)
}

// listVariableArguments returns the variables of selected, which may be nil, and
// then, as optional arguments, those that only the other variants have.
func listVariableArguments(selected *breakdown.Prompt, variants []*breakdown.Prompt) []promptArgument {
	if selected != nil {
		variants = append([]*breakdown.Prompt{selected}, variants...)
	}
	var arguments []promptArgument
	isListed := map[string]bool{}
	for _, prompt := range variants {
		for _, variable := range prompt.ListVariables() {
			if isListed[variable.Name] {
				continue
			}
			isListed[variable.Name] = true
			argument := newVariableArgument(variable)
			argument.Required = variable.Required && prompt == selected
			arguments = append(arguments, argument)
		}
	}
	return arguments
}

func newVariableArgument(variable breakdown.Variable) promptArgument {
	name := variable.Name
	switch name {
	case inputArgument, fileArgument, destinationArgument, editionArgument, adaptationArgument:
		name = template.UserVariablePrefix + name
	}
	variable.Required = false // The argument has its own field for that.
	argument := newPromptArgument(name, breakdown.FormatVariableHelp(variable), func(request *breakdown.Request, value string) {
		// A prompt argument cannot repeat as --uv-NAME does, so several elements come as JSON.
		if variable.Type == template.TypeArray && strings.HasPrefix(value, "[") && json.Valid([]byte(value)) {
			request.Values[variable.Name] = json.RawMessage(value)
		} else {
			request.Vars[variable.Name] = value
		}
	})
	argument.choices = listVariableChoices(&variable)
	return argument
}

// listVariableChoices returns the values of an enum or a boolean, or of the elements of an array of those.
func listVariableChoices(variable *breakdown.Variable) []string {
	if variable.Items != nil {
		return listVariableChoices(variable.Items)
	}
	return variable.ListChoices()
}
