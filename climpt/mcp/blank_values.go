package mcp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt"
)

// removeBlankValues deletes from values each variable that input sets to "" although its
// type has no such value. Clients send "" for an absent argument.
func (v *catalogView) removeBlankValues(ctx context.Context, input executeInput, values map[string]any) {
	for name, value := range input.Variables {
		if value == "" && v.rejectsEmptyString(ctx, input, name) {
			delete(values, name)
		}
	}
}

// rejectsEmptyString reports whether the command of input declares variableName, and "" is
// invalid for it in every variant that does.
func (v *catalogView) rejectsEmptyString(ctx context.Context, input executeInput, variableName string) bool {
	library, err := v.catalog.Library(ctx, input.Agent)
	if err != nil {
		return false // Rendering reports the error.
	}
	commands, _ := library.Describe(input.getName()) // Rendering reports the error.
	isDeclared := false
	for _, command := range commands {
		for _, variable := range command.Variables {
			if variable.Name != variableName {
				continue
			}
			if acceptsEmptyString(variable) {
				return false
			}
			isDeclared = true
		}
	}
	return isDeclared
}

func acceptsEmptyString(variable climpt.Variable) bool {
	switch variable.Type {
	case template.TypeNumber, template.TypeInteger, template.TypeBoolean, template.TypeArray, template.TypeObject:
		return false
	case template.TypeEnum:
		var choices []any
		err := json.Unmarshal(variable.Enum, &choices)
		return err != nil || slices.Contains(choices, "")
	default:
		return true
	}
}
