package template

import (
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// picoschemaWildcard types all other properties, which are always accepted.
const picoschemaWildcard = "(*)"

func (p *declarationParser) parsePicoschemaFields(schema *frontmatter.Value) []Variable {
	var variables []Variable
	for _, field := range schema.Entries() {
		if field.Key != picoschemaWildcard {
			variables = append(variables, p.parsePicoschemaField(field))
		}
	}
	return variables
}

// parsePicoschemaField reads "name?: type, description" or "name?(kind, description): value".
func (p *declarationParser) parsePicoschemaField(field frontmatter.Field) Variable {
	name, annotation, hasAnnotation := strings.Cut(field.Key, "(")
	name, optional := strings.CutSuffix(strings.TrimSpace(name), "?")
	variable := Variable{Name: name, Type: TypeAny, Required: !optional, Pos: field.Pos}
	if !hasAnnotation {
		p.parsePicoschemaType(&variable, field.Value)
		return variable
	}
	annotation, closed := strings.CutSuffix(annotation, ")")
	kind, description := splitDescription(annotation)
	variable.Description = description
	switch {
	case closed && Type(kind) == TypeEnum:
		p.parseEnum(&variable, field.Value)
	case closed && Type(kind) == TypeArray:
		variable.Type = TypeArray
		variable.Items = &Variable{Name: name, Required: true, Pos: field.Pos}
		p.parsePicoschemaType(variable.Items, field.Value)
		if description == "" {
			variable.Description = variable.Items.Description
		}
	case closed && Type(kind) == TypeObject:
		variable.Type = TypeObject
		variable.Properties = p.parsePicoschemaFields(field.Value)
	default:
		p.reportError(field.Pos, "invalid declaration %q: expected NAME, NAME?, or either followed by (array), (object) or (enum)",
			truncateText(field.Key))
	}
	return variable
}

func (p *declarationParser) parsePicoschemaType(variable *Variable, declaration *frontmatter.Value) {
	variable.Type = TypeAny
	switch {
	case isAbsent(declaration):
	case declaration.Is(frontmatter.String):
		typeName, description := splitDescription(declaration.Text)
		variable.Type = p.parseTypeName(typeName, declaration.Pos)
		variable.Description = description
	case declaration.Is(frontmatter.Object):
		variable.Type = TypeObject
		variable.Properties = p.parsePicoschemaFields(declaration)
	case declaration.Is(frontmatter.List):
		p.reportError(declaration.Pos, "the type of %q is a list: write %[1]s(enum): [a, b] or %[1]s(array): string", variable.Name)
	default:
		p.reportError(declaration.Pos, "the type of %q must be a type name, got %s; a default belongs in input.default",
			variable.Name, declaration.Text)
	}
}

func splitDescription(text string) (typeName, description string) {
	typeName, description, _ = strings.Cut(text, ",")
	return strings.TrimSpace(typeName), strings.TrimSpace(description)
}
