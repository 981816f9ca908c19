package frontmatter2schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	jmespath "github.com/jmespath-community/go-jmespath"
	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxExactFloatInteger is the magnitude from which a float64 cannot represent every integer.
const maxExactFloatInteger = 1 << 53

// filter is an x-jmespath-filter.
type filter struct {
	expression string
	inputKeys  []string // the keys that expression reads from its input
	schemaPath string
	pos        frontmatter.Pos
}

func parseFilter(directive *Value, schemaPath string) (*filter, error) {
	if err := validateKind(directive, frontmatter.String); err != nil {
		return nil, err
	}
	tree, err := parsing.NewParser().Parse(directive.Text)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", directive.Text, err)
	}
	return &filter{
		expression: replaceObjectWildcards(directive.Text),
		inputKeys:  appendInputKeys(nil, tree),
		schemaPath: schemaPath,
		pos:        directive.Pos,
	}, nil
}

func appendInputKeys(keys []string, node parsing.ASTNode) []string {
	switch node.NodeType {
	case parsing.ASTField:
		return append(keys, fmt.Sprint(node.Value))
	case parsing.ASTExpRef:
		return keys
	case parsing.ASTSubexpression, parsing.ASTPipe, parsing.ASTIndexExpression,
		parsing.ASTProjection, parsing.ASTFilterProjection, parsing.ASTValueProjection:
		return appendInputKeys(keys, node.Children[0]) // the others read its result
	}
	for _, child := range node.Children {
		keys = appendInputKeys(keys, child)
	}
	return keys
}

// replaceObjectWildcards replaces each * on an object, which iterates in Go's random
// map order, by a call of a function that keeps the key order.
func replaceObjectWildcards(expression string) string {
	tokens := regexp.MustCompile(strings.Join([]string{
		`"(?:\\.|[^"])*"`,            // a quoted identifier
		`'(?:\\.|[^'])*'`,            // a raw string
		"`(?:\\\\.|[^`])*`",          // a JSON literal
		`\[\s*\*\s*\]`,               // a list wildcard
		`(?:^|[.(\[,|:&!?=<>])\s*\*`, // an object wildcard
	}, "|"))
	return tokens.ReplaceAllStringFunc(expression, func(token string) string {
		prefix, isObjectWildcard := strings.CutSuffix(token, "*")
		if !isObjectWildcard {
			return token
		}
		return prefix + "wildcard(@)[*]"
	})
}

// filterEvaluator applies a filter. It is not safe for concurrent use.
//
// JMESPath works on Go maps and float64, which lose key order, positions and large
// integers. The evaluator records the origin of each, and restores it in the result.
type filterEvaluator struct {
	*filter
	compiled     jmespath.JMESPath
	compileError error
	objects      map[unsafe.Pointer]*Value
	largeNumbers map[float64]*Value
}

func newFilterEvaluator(f *filter) *filterEvaluator {
	e := &filterEvaluator{filter: f, objects: map[unsafe.Pointer]*Value{}, largeNumbers: map[float64]*Value{}}
	selectKey := func(key string, _ any) any { return key }
	selectValue := func(_ string, value any) any { return value }
	selectPair := func(key string, value any) any { return []any{key, value} }
	e.compiled, e.compileError = jmespath.Compile(f.expression,
		e.newOrderedFunction("keys", jmespath.JpObject, selectKey),
		e.newOrderedFunction("values", jmespath.JpObject, selectValue),
		e.newOrderedFunction("wildcard", jmespath.JpAny, selectValue),
		e.newOrderedFunction("items", jmespath.JpObject, selectPair),
	)
	return e
}

// newOrderedFunction returns a JMESPath function that lists an object's entries in key order.
func (e *filterEvaluator) newOrderedFunction(
	name string, argumentType jmespath.JpType, selectResult func(key string, value any) any,
) jmespath.FunctionEntry {
	return jmespath.FunctionEntry{
		Name:      name,
		Arguments: []jmespath.ArgSpec{{Types: []jmespath.JpType{argumentType}}},
		Handler: func(arguments []any) (any, error) {
			object, isObject := arguments[0].(map[string]any)
			if !isObject {
				return nil, nil
			}
			results := []any{}
			for _, field := range e.restoreObject(object).Fields {
				results = append(results, selectResult(field.Key, object[field.Key]))
			}
			return results, nil
		},
	}
}

func (e *filterEvaluator) evaluateFilter(input *Value) (*Value, error) {
	if e.compileError != nil {
		return nil, e.compileError
	}
	defer clear(e.objects)
	result, err := e.compiled.Search(e.convertInput(input))
	if err != nil {
		return nil, err
	}
	return e.restoreValue(result), nil
}

func (e *filterEvaluator) convertInput(value *Value) any {
	switch value.Kind {
	case frontmatter.Number:
		number := convertToFloat(value)
		if math.Abs(number) >= maxExactFloatInteger {
			e.largeNumbers[number] = value
		}
		return number
	case frontmatter.List:
		list := make([]any, len(value.Items))
		for index, item := range value.Items {
			list[index] = e.convertInput(item)
		}
		return list
	case frontmatter.Object:
		object := make(map[string]any, len(value.Fields))
		for _, field := range value.Fields {
			object[field.Key] = e.convertInput(field.Value)
		}
		e.objects[reflect.ValueOf(object).UnsafePointer()] = value
		return object
	}
	return value.Any()
}

func convertToFloat(number *Value) float64 {
	result, _ := number.Any().(json.Number).Float64() // an overflow gives an infinity
	return result
}

func (e *filterEvaluator) restoreValue(result any) *Value {
	switch result := result.(type) {
	case string:
		return frontmatter.NewString(result)
	case bool:
		return newBool(result)
	case float64:
		return e.restoreNumber(result)
	case []any:
		list := frontmatter.NewList()
		for _, item := range result {
			list.Items = append(list.Items, e.restoreValue(item))
		}
		return list
	case map[string]any:
		return e.restoreObject(result)
	}
	return &Value{}
}

func (e *filterEvaluator) restoreNumber(number float64) *Value {
	if original := e.largeNumbers[number]; original != nil {
		return original
	}
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return &Value{}
	}
	return &Value{Kind: frontmatter.Number, Text: strconv.FormatFloat(number, 'f', -1, 64)}
}

func (e *filterEvaluator) restoreObject(object map[string]any) *Value {
	if original := e.objects[reflect.ValueOf(object).UnsafePointer()]; original != nil {
		return original
	}
	// The expression constructed this object, so its keys take the expression's order.
	keys := slices.SortedFunc(maps.Keys(object), func(a, b string) int {
		return cmp.Or(cmp.Compare(e.findKeyOffset(a), e.findKeyOffset(b)), cmp.Compare(a, b))
	})
	restored := &Value{Kind: frontmatter.Object}
	for _, key := range keys {
		restored.Fields = append(restored.Fields, frontmatter.Field{Key: key, Value: e.restoreValue(object[key])})
	}
	return restored
}

// findKeyOffset returns the offset of key in a {key: value} selection of the expression, or -1.
func (f *filter) findKeyOffset(key string) int {
	for offset := range len(f.expression) {
		if key == "" || !strings.HasPrefix(f.expression[offset:], key) {
			continue
		}
		before := strings.TrimRight(f.expression[:offset], " \n\"")
		after := strings.TrimLeft(f.expression[offset+len(key):], " \"")
		startsEntry := strings.HasSuffix(before, "{") || strings.HasSuffix(before, ",")
		if startsEntry && strings.HasPrefix(after, ":") {
			return offset
		}
	}
	return -1
}
