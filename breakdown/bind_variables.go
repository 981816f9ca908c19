package breakdown

import (
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// variableSet collects the values of variables. The first value of a name counts.
type variableSet struct {
	prompt       *Prompt
	declarations map[string]*Variable
	references   map[string]template.Reference
	object       *frontmatter.Value
	isBound      map[string]bool
}

func newVariableSet(prompt *Prompt) *variableSet {
	set := &variableSet{
		prompt:       prompt,
		declarations: make(map[string]*Variable, len(prompt.Variables)),
		references:   prompt.indexUserReferences(),
		object:       &frontmatter.Value{Kind: frontmatter.Object},
		isBound:      map[string]bool{},
	}
	for index, declaration := range prompt.Variables {
		_, isUsed := set.references[declaration.Name]
		if isUsed || !template.IsBuiltin(declaration.Name) {
			set.declarations[declaration.Name] = &prompt.Variables[index]
		}
	}
	return set
}

// findAcceptedName returns name in the Unicode form in which the prompt has it, and
// whether the prompt declares or may use that variable.
func (s *variableSet) findAcceptedName(name string) (string, bool) {
	for _, form := range []string{name, norm.NFC.String(name), norm.NFD.String(name)} {
		_, isUsed := s.references[form]
		if isUsed || s.declarations[form] != nil {
			return form, true
		}
	}
	return name, s.prompt.Program.UsesRootContext
}

func (s *variableSet) getVariable(name string) *Variable {
	if declaration := s.declarations[name]; declaration != nil {
		return declaration
	}
	return &Variable{Name: name, Type: s.prompt.getUndeclaredType()}
}

func (s *variableSet) bindValue(name string, value *frontmatter.Value) {
	s.isBound[name] = true
	s.object.Fields = append(s.object.Fields, frontmatter.Field{Key: name, Value: value})
}

// bindObject binds each field of values, which may be nil, after validating its type.
// findPath returns the display path of the file that has the named value, or "".
func (s *variableSet) bindObject(values *frontmatter.Value, findPath func(name string) string) error {
	for _, field := range values.Entries() {
		name, isAccepted := s.findAcceptedName(field.Key)
		if !isAccepted || s.isBound[name] {
			continue
		}
		// For a declared variable or a placeholder, null means that no value is given.
		isTyped := s.declarations[name] != nil || s.prompt.Template.Syntax == template.SyntaxPlaceholders
		if field.Value.Kind == frontmatter.Null && isTyped {
			continue
		}
		value, err := s.getVariable(name).Convert(field.Value)
		if err != nil {
			invalid := NewError(ErrInput, "%v", err)
			invalid.Path = findPath(field.Key)
			invalid.Pos = field.Value.Pos
			return invalid
		}
		s.bindValue(name, value)
	}
	return nil
}

// bindDefaults gives the remaining declared variables their defaults.
func (s *variableSet) bindDefaults() {
	for _, declaration := range s.prompt.Variables {
		if declaration.Default != nil && !s.isBound[declaration.Name] && s.declarations[declaration.Name] != nil {
			s.bindValue(declaration.Name, declaration.Default)
		}
	}
}

// bindVariables returns the values of the prompt's variables as an object. Each is the
// first of the request's text, the request's typed value, the profile's value and the default.
func (r *renderer) bindVariables() (*frontmatter.Value, error) {
	set := newVariableSet(r.prompt)
	unknownNames, err := r.bindTextValues(set)
	if err != nil {
		return nil, err
	}
	if err := r.bindTypedValues(set); err != nil {
		return nil, err
	}
	if err := r.checkUnknownVariables(unknownNames, set); err != nil {
		return nil, err
	}
	if err := set.bindObject(r.file.getProfileVariables(), r.findProfileVariablePath); err != nil {
		return nil, err
	}
	set.bindDefaults()
	return set.object, nil
}

// bindTextValues binds the request's Vars, and returns the names that the prompt does not accept.
func (r *renderer) bindTextValues(set *variableSet) (unknownNames []string, err error) {
	textsByName := make(map[string][]string, len(r.request.Vars)+len(r.request.RepeatedVars))
	maps.Copy(textsByName, r.request.RepeatedVars)
	for name, text := range r.request.Vars {
		textsByName[name] = []string{text}
	}
	for _, writtenName := range slices.Sorted(maps.Keys(textsByName)) {
		texts := textsByName[writtenName]
		name, isAccepted := set.findAcceptedName(writtenName)
		if !isAccepted {
			unknownNames = append(unknownNames, writtenName)
			continue
		}
		if len(texts) == 0 {
			continue
		}
		variable := set.getVariable(name)
		// A loop over a string prints nothing, so the texts must be the elements of a list.
		if variable.Type == template.TypeAny && set.references[name].Iterated {
			variable = &Variable{Name: name, Type: template.TypeArray}
		}
		value, err := variable.ParseText(texts)
		if err != nil {
			return nil, NewError(ErrInput, "%v", err)
		}
		set.bindValue(name, value)
	}
	return unknownNames, nil
}

func (r *renderer) bindTypedValues(set *variableSet) error {
	values := &frontmatter.Value{Kind: frontmatter.Object}
	for _, name := range slices.Sorted(maps.Keys(r.request.Values)) {
		value, err := frontmatter.NewValue(r.request.Values[name])
		if err != nil {
			return NewError(ErrInput, "invalid value of the variable %q: %v", name, err)
		}
		values.Fields = append(values.Fields, frontmatter.Field{Key: name, Value: value})
	}
	if err := set.bindObject(values, func(string) string { return "" }); err != nil {
		return err
	}
	if r.request.ValuesFile == "" {
		return nil
	}
	fileValues, err := r.readValuesFile()
	if err != nil {
		return err
	}
	return set.bindObject(fileValues, func(string) string { return formatValuesPath(r.request.ValuesFile) })
}

// findProfileVariablePath returns the display path of the settings file that gives the named variable.
func (r *renderer) findProfileVariablePath(name string) string {
	for _, tree := range []*FileTree{r.project.Tree(), r.file.Source.Tree} {
		for _, path := range slices.Backward(tree.listSettingsPaths(r.file.Name.Profile)) {
			values, _ := tree.readSettingsFile(path) // An invalid file gives no variable.
			if values.variables.Get(name) != nil {
				return tree.FormatPath(path)
			}
		}
	}
	return ""
}
