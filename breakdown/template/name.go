package template

import "unicode"

// The built-in variables, and the prefix of all others in a placeholder.
const (
	VarInputText       = "input_text"
	VarInputFiles      = "input_files" // only in Handlebars
	VarInputFile       = "input_text_file"
	VarDestination     = "destination_path"
	VarPromptDirectory = "base_prompt_dir"
	VarSchemaFile      = "schema_file"
	UserVariablePrefix = "uv-"
)

// IsBuiltin reports whether name is that of a built-in variable.
func IsBuiltin(name string) bool {
	switch name {
	case VarInputText, VarInputFiles, VarInputFile, VarDestination, VarPromptDirectory, VarSchemaFile:
		return true
	}
	return false
}

// IsVariableName reports whether name is valid in {uv-NAME}: a letter of any script,
// followed by letters, combining marks, digits, "_" and "-".
func IsVariableName(name string) bool {
	for offset, character := range name {
		if unicode.IsLetter(character) {
			continue
		}
		isContinuation := character == '_' || character == '-' || unicode.IsDigit(character) || unicode.IsMark(character)
		if offset == 0 || !isContinuation {
			return false
		}
	}
	return name != ""
}
