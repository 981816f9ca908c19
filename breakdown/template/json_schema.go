package template

import (
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// isJSONSchema distinguishes JSON Schema from Picoschema, in which "type" can name a variable.
func isJSONSchema(schema *frontmatter.Value) bool {
	if schema.Get("properties").Is(frontmatter.Object) {
		return true
	}
	switch Type(schema.Get("type").String()) {
	case TypeObject:
		return true
	case TypeString, TypeNumber, TypeInteger, TypeBoolean, TypeArray:
		return !slices.ContainsFunc(schema.Fields, func(field frontmatter.Field) bool { return !isSupportedKeyword(field.Key) })
	}
	return false
}

func isSupportedKeyword(keyword string) bool {
	switch keyword {
	case "type", "enum", "required", "properties", "items", "default", "description":
		return true
	}
	return false
}

func (p *declarationParser) parseJSONSchema(variable *Variable, schema *frontmatter.Value) {
	variable.Type = TypeAny
	if !schema.Is(frontmatter.Object) {
		if !isAbsent(schema) && !schema.IsTrue() {
			p.reportError(schema.Pos, "the JSON Schema of %q must be a mapping, such as {type: string}", variable.Name)
		}
		return
	}
	for _, field := range schema.Fields {
		if !isSupportedKeyword(field.Key) {
			p.reportWarning(field.Pos, "the JSON Schema keyword %q is not supported and has no effect", truncateText(field.Key))
		}
	}
	variable.Description = schema.Get("description").String()
	variable.Type = p.parseJSONSchemaType(schema)
	switch {
	case schema.Get("enum") != nil:
		p.parseEnum(variable, schema.Get("enum"))
	case variable.Type == TypeObject:
		variable.Properties = p.parseJSONSchemaProperties(schema)
	case variable.Type == TypeArray && schema.Get("items") != nil:
		variable.Items = &Variable{Name: variable.Name, Required: true, Pos: variable.Pos}
		p.parseJSONSchema(variable.Items, schema.Get("items"))
	}
	if data := schema.Get("default"); data.Is(frontmatter.Null) {
		variable.Required = false
	} else if data != nil {
		p.setDefault(variable, data)
	}
}

// parseJSONSchemaType ignores "null" in a list of types, and gives any for other unions.
func (p *declarationParser) parseJSONSchemaType(schema *frontmatter.Value) Type {
	var types []Type
	for _, name := range schema.Get("type").Elements() {
		if !isAbsent(name) && name.Text != "null" {
			types = append(types, p.parseTypeName(name.String(), name.Pos))
		}
	}
	switch {
	case len(types) == 1:
		return types[0]
	case len(types) == 0 && schema.Get("properties") != nil:
		return TypeObject
	case len(types) == 0 && schema.Get("items") != nil:
		return TypeArray
	}
	return TypeAny
}

func (p *declarationParser) parseJSONSchemaProperties(schema *frontmatter.Value) []Variable {
	undeclared := map[string]bool{}
	for _, name := range schema.Get("required").Elements() {
		undeclared[name.String()] = name.Is(frontmatter.String)
	}
	var variables []Variable
	for _, field := range schema.Get("properties").Entries() {
		variable := Variable{Name: field.Key, Required: undeclared[field.Key], Pos: field.Pos}
		delete(undeclared, field.Key)
		p.parseJSONSchema(&variable, field.Value)
		variables = append(variables, variable)
	}
	for _, name := range schema.Get("required").Elements() {
		if undeclared[name.String()] {
			delete(undeclared, name.Text)
			variables = append(variables, Variable{Name: name.Text, Type: TypeAny, Required: true, Pos: name.Pos})
		}
	}
	return variables
}
