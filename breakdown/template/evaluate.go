package template

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func (e *evaluator) evaluateExpression(expression Expression) value {
	e.stepCount++
	if e.isOverLimit() {
		return value{} // the enclosing node reports the limit
	}
	switch expression := expression.(type) {
	case *Literal:
		return value{data: expression.Value}
	case *Path:
		return e.evaluatePath(expression)
	case *Call:
		if expression.Helper == helperLookup {
			return e.evaluateLookup(expression)
		}
		return e.evaluateJSON(expression)
	}
	return value{}
}

func (e *evaluator) evaluateOption(call *Call, key string) value {
	e.stepCount += len(call.Options)
	return e.evaluateExpression(call.findOption(key))
}

func (e *evaluator) evaluateLookup(call *Call) value {
	subject := e.evaluateExpression(call.Arguments[0])
	key := e.evaluateExpression(call.Arguments[1])
	if subject.missing != nil {
		return subject
	}
	if key.isUndefined() {
		return key
	}
	name, _ := e.formatText(key)
	e.chargeBytes(len(name))
	return e.getProperty(subject, name)
}

func (e *evaluator) evaluateJSON(call *Call) value {
	subject := e.evaluateExpression(call.Arguments[0])
	if subject.isUndefined() {
		return subject
	}
	const maxIndentWidth = 10 // as in JSON.stringify
	option := e.evaluateOption(call, "indent").data
	indent := option.String()
	if option.Is(frontmatter.Number) {
		indent = strings.Repeat(" ", int(min(max(parseNumber(option), 0), maxIndentWidth)))
	} else if !option.Is(frontmatter.String) {
		indent = ""
	}
	return value{data: frontmatter.NewString(e.formatJSON(subject, indent[:min(len(indent), maxIndentWidth)]))}
}

func (e *evaluator) evaluatePath(path *Path) value {
	result := e.getOrigin(path)
	e.stepCount += len(path.Segments)
	for index, segment := range path.Segments {
		parent := result
		result = e.getProperty(parent, segment)
		if index == 0 && path.Bare && parent.data != e.topLevel {
			result = e.detectShadowing(parent, segment, result)
		}
	}
	return result
}

// detectShadowing marks a bare name that the context lacks and the top level has.
// Handlebars prints nothing for it, which is rarely what the author meant.
func (e *evaluator) detectShadowing(context value, name string, result value) value {
	isAbsent := result == value{} || context.data.Is(frontmatter.Null)
	if !isAbsent {
		return result
	}
	if _, isOption := e.findOptionProperty(context, name); isOption || e.getVariable(name) == nil {
		return result
	}
	return value{missing: &missingValue{name: strings.TrimPrefix(name, UserVariablePrefix), shadowed: true}}
}

func (e *evaluator) getOrigin(path *Path) value {
	switch path.Origin {
	case OriginContext:
		if path.Depth >= len(e.contexts) {
			return value{}
		}
		return e.contexts[len(e.contexts)-1-path.Depth]
	case OriginParameter:
		return e.parameters[path.Depth]
	case OriginRoot:
		return value{data: e.topLevel}
	}
	if path.Depth >= len(e.iterations) {
		return value{}
	}
	current := e.iterations[len(e.iterations)-1-path.Depth]
	switch path.Origin {
	case OriginIndex:
		return value{data: newInteger(current.index)}
	case OriginFirst:
		return value{data: newBoolean(current.index == 0)}
	case OriginLast:
		return value{data: newBoolean(current.index == current.count-1)}
	}
	return current.getKey()
}

func (e *evaluator) getProperty(parent value, name string) value {
	if option, found := e.findOptionProperty(parent, name); found {
		return option
	}
	if parent.data == nil {
		return value{missing: parent.missing}
	}
	if parent.data == e.topLevel {
		if data := e.getVariable(name); data != nil {
			return value{data: data}
		}
		name = strings.TrimPrefix(name, UserVariablePrefix)
		if e.isOptional(name) {
			return value{}
		}
		return value{missing: &missingValue{name: name}}
	}
	switch parent.data.Kind {
	case frontmatter.Null:
		return parent
	case frontmatter.Object:
		return value{data: e.getField(parent.data, name)}
	case frontmatter.List:
		return value{data: getListProperty(parent.data.Items, name)}
	case frontmatter.String:
		return value{data: e.getStringProperty(parent.data.Text, name)}
	}
	return value{}
}

func (e *evaluator) findOptionProperty(parent value, name string) (value, bool) {
	for layer := parent.options; layer != nil; layer = layer.outer {
		e.stepCount += len(layer.properties)
		for _, option := range layer.properties {
			if option.key == name {
				return option.value, true
			}
		}
	}
	return value{}, false
}

// getVariable returns a top-level variable by its Handlebars name, or nil.
func (e *evaluator) getVariable(name string) *frontmatter.Value {
	if data := e.data.Builtins[name]; data != nil && IsBuiltin(name) {
		return data
	}
	if data := e.getField(e.data.Variables, name); data != nil {
		return data
	}
	if name, hasPrefix := strings.CutPrefix(name, UserVariablePrefix); hasPrefix {
		return e.getField(e.data.Variables, name)
	}
	return nil
}

// getField indexes a large object, so that a loop of lookups in it stays linear.
func (e *evaluator) getField(object *frontmatter.Value, key string) *frontmatter.Value {
	const maxUnindexedFieldCount = 32
	fields := object.Entries()
	if len(fields) <= maxUnindexedFieldCount {
		return object.Get(key)
	}
	index := e.fieldIndexes[object]
	if index == nil {
		index = make(map[string]*frontmatter.Value, len(fields))
		for _, field := range fields {
			index[field.Key] = field.Value
		}
		if e.fieldIndexes == nil {
			e.fieldIndexes = map[*frontmatter.Value]map[string]*frontmatter.Value{}
		}
		e.fieldIndexes[object] = index
	}
	return index[key]
}

func getListProperty(items []*frontmatter.Value, name string) *frontmatter.Value {
	if name == "length" {
		return newInteger(len(items))
	}
	if index, valid := parseIndex(name); valid && index < len(items) {
		return items[index]
	}
	return nil
}

// getStringProperty counts in UTF-16 code units, as JavaScript does.
func (e *evaluator) getStringProperty(text, name string) *frontmatter.Value {
	index, isIndex := parseIndex(name)
	if !isIndex && name != "length" {
		return nil
	}
	e.chargeBytes(len(text))
	length := 0
	for _, character := range text {
		length += utf16.RuneLen(character)
		if isIndex && index < length {
			return frontmatter.NewString(string(character))
		}
	}
	if isIndex {
		return nil
	}
	return newInteger(length)
}

func parseIndex(name string) (index int, valid bool) {
	if !isDigitSequence(name) || len(name) > 1 && name[0] == '0' {
		return 0, false
	}
	index, err := strconv.Atoi(name)
	return index, err == nil
}

// areEqual is JavaScript's ===.
func (e *evaluator) areEqual(left, right value) bool {
	if left.isUndefined() || right.isUndefined() {
		return left.isUndefined() && right.isUndefined()
	}
	if left.isMap() || right.isMap() || left.data.Kind == frontmatter.List {
		return left == right
	}
	e.chargeBytes(min(len(left.data.Text), len(right.data.Text)))
	return left.data.Kind == right.data.Kind && formatScalar(left.data) == formatScalar(right.data)
}

// chargeBytes counts work on a string that need not reach the output.
func (e *evaluator) chargeBytes(byteCount int) {
	const bytesPerStep = 32
	e.stepCount += byteCount / bytesPerStep
}
