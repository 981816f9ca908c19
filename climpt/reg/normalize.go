package reg

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The defaults of a command's options.
var (
	defaultVariants = frontmatter.NewList(frontmatter.NewString("default"))
	falseValue      = &frontmatter.Value{Kind: frontmatter.Bool, Text: "false"}
	emptyMapping    = &frontmatter.Value{Kind: frontmatter.Object}
)

// entry is a rendered mapping, which is a command or the registry itself, with its origin.
type entry struct {
	value    *frontmatter.Value
	data     *frontmatter.Value // the item before its template; may be nil
	document *f2s.Document
}

// getSourceValue returns a field of the entry's frontmatter, or nil if it is empty.
func (e *entry) getSourceValue(keys ...string) *frontmatter.Value {
	if value := e.data.Get(keys...); !isEmpty(value) {
		return value
	}
	if value := e.document.Frontmatter.Get(keys...); !isEmpty(value) {
		return value
	}
	return nil
}

// normalizer converts rendered output to the registry format.
type normalizer struct {
	layout       *layout
	templatePath string
	problems     f2s.Problems
	entries      []entry // the commands that have a complete name
}

// normalizeRegistry returns the registry, or nil if generated has no list of commands.
func (n *normalizer) normalizeRegistry(generated *f2s.Result) *frontmatter.Value {
	templateDocument := &f2s.Document{Path: n.templatePath}
	rendered := generated.Value.Get("tools", "commands")
	if !rendered.Is(frontmatter.List) {
		if generated.Value != nil {
			n.problems = append(n.problems, frontmatter.Diagnostic{
				Path:    n.templatePath,
				Message: `the template must give a list at tools.commands: set it to "{@items}"`,
			})
		}
		// The run has failed, but it still reports the errors of each command.
		for _, item := range generated.Items {
			n.addCommand(entry{value: cmp.Or(item.Rendered, item.Data), data: item.Data, document: cmp.Or(item.Document, templateDocument)})
		}
		return nil
	}

	itemByValue := make(map[*frontmatter.Value]*f2s.Item, 2*len(generated.Items))
	for index := range generated.Items {
		item := &generated.Items[index]
		itemByValue[item.Rendered] = item
		itemByValue[item.Data] = item
	}
	for _, value := range rendered.Items {
		item := getOrZero(itemByValue[value])
		n.addCommand(entry{value: value, data: item.Data, document: cmp.Or(item.Document, templateDocument)})
	}

	commands := frontmatter.NewList()
	for _, command := range n.entries {
		commands.Items = append(commands.Items, command.value)
	}
	registry := entry{value: generated.Value, document: templateDocument}
	n.normalizeField(&registry, stringType, frontmatter.NewString("1.0.0"), "version")
	n.normalizeField(&registry, stringType, frontmatter.NewString("Climpt command registry"), "description")
	n.normalizeField(&registry, stringListType, listDistinctProfiles(commands), "tools", "availableConfigs")
	return registry.value.With(commands, "tools", "commands")
}

func listDistinctProfiles(commands *frontmatter.Value) *frontmatter.Value {
	profiles := frontmatter.NewList()
	isListed := map[string]bool{}
	for _, command := range commands.Items {
		if profile := command.Get("c1"); !isListed[profile.Text] {
			isListed[profile.Text] = true
			profiles.Items = append(profiles.Items, profile)
		}
	}
	return profiles
}

// addCommand normalizes command, and appends it to n.entries if it has a complete name.
func (n *normalizer) addCommand(command entry) {
	if !command.value.Is(frontmatter.Object) {
		n.reportError(&command, nil, "a command must be a mapping: check the item template", "tools", "commands")
		return
	}
	name := breakdown.Name{
		Profile: n.normalizeNameWord(&command, "c1"),
		Action:  n.normalizeNameWord(&command, "c2"),
		Target:  n.normalizeNameWord(&command, "c3"),
	}
	if name.Profile == "" || name.Action == "" || name.Target == "" {
		return
	}
	n.checkDirectory(&command, name)

	n.normalizeField(&command, stringType, frontmatter.NewString(command.getSourceValue("title").String()), "description")
	var defaultUsage *frontmatter.Value
	if usage := command.value.Get("usage"); isEmpty(usage) || !isString(usage) {
		agent := getAgentName(n.layout.getFullPath(command.document.Path))
		defaultUsage = frontmatter.NewString(agent + "-" + name.Profile + " " + name.Action + " " + name.Target)
	}
	n.normalizeField(&command, stringType, defaultUsage, "usage")
	n.normalizeOptions(&command)
	n.normalizeField(&command, variableListType, nil, "uv")
	addDeclaredVariables(&command)
	n.entries = append(n.entries, command)
}

func (n *normalizer) normalizeNameWord(command *entry, key string) string {
	n.normalizeField(command, stringType, nil, key)
	word := command.value.Get(key).String()
	if word == "" {
		n.reportError(command, nil, "is required but missing", key)
	}
	return word
}

func (n *normalizer) normalizeOptions(command *entry) {
	if options := command.value.Get("options"); !options.Is(frontmatter.Object) {
		if !isEmpty(options) {
			n.reportError(command, options, "must be a mapping", "options")
		}
		command.value = command.value.With(emptyMapping, "options")
	}
	n.normalizeField(command, stringListType, defaultVariants, "options", "edition")
	n.normalizeField(command, stringListType, defaultVariants, "options", "adaptation")
	n.normalizeField(command, booleanType, falseValue, "options", "file")
	n.normalizeField(command, booleanType, falseValue, "options", "stdin")
	n.normalizeField(command, booleanType, falseValue, "options", "destination")
}

// addDeclaredVariables extends the uv of command with the variables that input and defaults declare.
func addDeclaredVariables(command *entry) {
	input := command.getSourceValue("input")
	defaults := command.getSourceValue("defaults")
	if input == nil && defaults == nil {
		return
	}
	metadata := emptyMapping.With(input, "input").With(defaults, "defaults").With(command.value.Get("uv"), "uv")
	declared, _ := template.ParseVariables(metadata) // 'climpt check' reports invalid declarations
	var variables []Variable
	for _, variable := range declared {
		if !template.IsBuiltin(variable.Name) {
			variables = append(variables, Variable{Name: variable.Name, Description: variable.Description})
		}
	}
	if len(variables) > 0 {
		command.value = command.value.With(encodeVariables(variables), "uv")
	}
}

// normalizeField fills an empty field from the frontmatter, or else with defaultValue, which also
// replaces a value that is not of the expected type. A nil defaultValue omits the key.
func (n *normalizer) normalizeField(target *entry, expected fieldType, defaultValue *frontmatter.Value, keys ...string) {
	rendered := target.value.Get(keys...)
	value := rendered
	if isEmpty(value) {
		value = target.getSourceValue(keys...)
	}
	if value != nil && !expected.matches(value) {
		n.reportError(target, value, "must be "+expected.description, keys...)
		value = nil
	}
	if value == nil {
		value = defaultValue
	}
	if value != rendered {
		target.value = target.value.With(value, keys...)
	}
}

// reportError adds an error about the field at keys, unless schema validation has already reported one.
// value is the invalid value, or nil.
func (n *normalizer) reportError(target *entry, value *frontmatter.Value, message string, keys ...string) {
	field := strings.Join(keys, ".")
	for _, problem := range target.document.Problems {
		rest, concernsField := strings.CutPrefix(problem.Message, field)
		if concernsField && !problem.IsWarning() && strings.IndexAny(rest, ":[.") == 0 {
			return
		}
	}
	source := getOrZero(cmp.Or(target.getSourceValue(keys...), target.document.Frontmatter, value))
	n.problems = append(n.problems, frontmatter.NewDiagnostic(target.document.Path, source.Pos, "%s: %s", field, message))
}

// checkDirectory warns if the action and target of name differ from the directories of its template.
func (n *normalizer) checkDirectory(command *entry, name breakdown.Name) {
	directory, fileName := path.Split(command.document.Path)
	if !strings.HasPrefix(fileName, "f_") || strings.HasSuffix(directory, "/"+name.Action+"/"+name.Target+"/") {
		return
	}
	directory = n.layout.getFullPath(directory)
	action := path.Base(path.Dir(directory))
	target := path.Base(directory)
	var key string
	switch {
	case norm.NFC.String(action) != norm.NFC.String(name.Action):
		key = "c2"
	case norm.NFC.String(target) != norm.NFC.String(name.Target):
		key = "c3"
	default:
		return
	}
	position := cmp.Or(command.getSourceValue(key), command.value).Pos
	mismatch := frontmatter.NewDiagnostic(command.document.Path, position,
		"c2 and c3 are %q, but the file is in the directory %s/%s", name.Action+" "+name.Target, action, target)
	n.problems = append(n.problems, mismatch.AsWarning())
}

// getAgentName returns the directory after the last .agent in the slash-separated fullPath of a file.
func getAgentName(fullPath string) string {
	const agentsDirectory = "/.agent/"
	index := strings.LastIndex(fullPath, agentsDirectory)
	if index < 0 {
		return breakdown.DefaultAgent
	}
	agent, _, isDirectory := strings.Cut(fullPath[index+len(agentsDirectory):], "/")
	if !isDirectory {
		return breakdown.DefaultAgent
	}
	return agent
}
