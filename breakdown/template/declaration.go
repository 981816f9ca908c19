package template

import "github.com/climpt-go/climpt/frontmatter2schema/frontmatter"

// ParseVariables returns the variables that frontmatter declares, in this order:
// input.schema (Picoschema or JSON Schema), uv, then the other keys of defaults and
// input.default. A built-in variable is among them unless only uv has it; see [IsBuiltin].
// The diagnostics have no Path. After an error the variables are still usable.
func ParseVariables(metadata *frontmatter.Value) ([]Variable, frontmatter.Diagnostics) {
	p := declarationParser{indexes: map[string]int{}}
	for _, variable := range p.parseSchema(metadata.Get("input", "schema")) {
		if _, isRepeated := p.indexes[variable.Name]; isRepeated {
			p.reportError(variable.Pos, "input.schema declares %q twice", variable.Name)
			continue
		}
		p.declareVariable(variable)
	}
	for _, entry := range metadata.Get("uv").Elements() {
		for _, field := range entry.Entries() {
			if IsBuiltin(field.Key) { // The entry only documents it.
				continue
			}
			variable := p.declareVariable(Variable{Name: field.Key, Type: TypeString, Required: true, Pos: field.Pos})
			if variable.Description == "" {
				variable.Description = field.Value.String()
			}
		}
	}
	p.parseDefaults("defaults", metadata.Get("defaults"), TypeString)
	p.parseDefaults("input.default", metadata.Get("input", "default"), TypeAny)
	return p.variables, p.diagnostics
}

type declarationParser struct {
	variables   []Variable
	indexes     map[string]int
	diagnostics frontmatter.Diagnostics
}

// declareVariable returns the variable of that name, which it adds if there is none.
func (p *declarationParser) declareVariable(variable Variable) *Variable {
	index, found := p.indexes[variable.Name]
	if !found {
		index = len(p.variables)
		p.indexes[variable.Name] = index
		p.variables = append(p.variables, variable)
	}
	return &p.variables[index]
}

// parseDefaults gives implicitType to a variable that nothing else declares.
func (p *declarationParser) parseDefaults(key string, defaults *frontmatter.Value, implicitType Type) {
	if isAbsent(defaults) {
		return
	}
	if !defaults.Is(frontmatter.Object) {
		p.reportError(defaults.Pos, "%s must be a mapping of variable names to values, got %s", key, defaults.Kind.Describe())
		return
	}
	for _, field := range defaults.Fields {
		if isAbsent(field.Value) {
			continue
		}
		variable := p.declareVariable(Variable{Name: field.Key, Type: implicitType, Required: true, Pos: field.Pos})
		p.setDefault(variable, field.Value)
	}
}

func (p *declarationParser) setDefault(variable *Variable, data *frontmatter.Value) {
	converted, err := variable.Convert(data)
	if err != nil {
		p.reportError(data.Pos, "default: %v", err)
		return
	}
	variable.Default = converted
	variable.Required = false
}

func isAbsent(data *frontmatter.Value) bool {
	return data == nil || data.Kind == frontmatter.Null
}

func (p *declarationParser) reportError(position frontmatter.Pos, format string, args ...any) {
	p.diagnostics = append(p.diagnostics, frontmatter.NewDiagnostic("", position, format, args...))
}

func (p *declarationParser) reportWarning(position frontmatter.Pos, format string, args ...any) {
	p.diagnostics = append(p.diagnostics, frontmatter.NewDiagnostic("", position, format, args...).AsWarning())
}

// parseSchema returns the top-level properties of input.schema.
func (p *declarationParser) parseSchema(schema *frontmatter.Value) []Variable {
	switch {
	case isAbsent(schema):
		return nil
	case schema.Is(frontmatter.String):
		p.reportWarning(schema.Pos, "input.schema %q is a named schema or type, which declares no variables", truncateText(schema.Text))
		return nil
	case !schema.Is(frontmatter.Object):
		p.reportError(schema.Pos, "input.schema must be a mapping of variable names to types, got %s", schema.Kind.Describe())
		return nil
	case !isJSONSchema(schema):
		return p.parsePicoschemaFields(schema)
	}
	root := Variable{Name: "input.schema"}
	p.parseJSONSchema(&root, schema)
	if root.Type != TypeObject {
		p.reportWarning(schema.Pos, "input.schema is a JSON Schema of type %s, which declares no variables", root.Type)
	}
	return root.Properties
}

// parseTypeName accepts the types that Picoschema and JSON Schema have in common, and any.
func (p *declarationParser) parseTypeName(name string, position frontmatter.Pos) Type {
	switch declared := Type(name); declared {
	case TypeString, TypeNumber, TypeInteger, TypeBoolean, TypeArray, TypeObject, TypeAny:
		return declared
	case "null":
		return TypeAny
	}
	p.reportWarning(position, "unknown type %q counts as any: expected string, number, integer, boolean, array, object or any", truncateText(name))
	return TypeAny
}

func (p *declarationParser) parseEnum(variable *Variable, members *frontmatter.Value) {
	variable.Type = TypeAny
	var scalars []*frontmatter.Value
	for _, member := range members.Elements() {
		if member.IsScalar() {
			scalars = append(scalars, member)
		} else if !isAbsent(member) {
			p.reportWarning(member.Pos, "the enum of %q has a member that is not a scalar, so it counts as any", variable.Name)
			return
		}
	}
	if !members.Is(frontmatter.List) || len(scalars) == 0 {
		p.reportError(variable.Pos, "the enum of %q must be a non-empty list, such as [a, b]", variable.Name)
		return
	}
	variable.Type = TypeEnum
	variable.Enum = scalars
}
