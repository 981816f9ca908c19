package frontmatter2schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const referenceCycleMessage = "$ref cycle: the schema refers to itself without descending into a property or item"

// validateData does step 2 on a mapped document or element.
func (s *Schema) validateData(filePath string, data *Value, options *Options) Problems {
	var problems Problems
	for _, validator := range s.validators {
		for _, found := range findViolations(validator.Validate(data.Any()), data, s.documentSchema) {
			problems = append(problems, options.newViolationDiagnostic(filePath, found))
		}
	}
	return problems
}

func (o *Options) newViolationDiagnostic(filePath string, found violation) frontmatter.Diagnostic {
	diagnostic := frontmatter.NewDiagnostic(filePath, found.pos, "%s", found)
	if o.Lenient {
		return diagnostic.AsWarning()
	}
	return diagnostic
}

type violation struct {
	path     valuePath
	pos      frontmatter.Pos
	message  string
	isFormat bool
}

func (v violation) String() string {
	if len(v.path) == 0 {
		return v.message
	}
	return v.path.String() + ": " + v.message
}

// instance is a value that the validator rejected.
type instance struct {
	value  *Value
	schema *mergedSchema
	path   valuePath
	pos    frontmatter.Pos // of value, or of its nearest ancestor that has one
}

func locateInstance(root *Value, rootSchema *mergedSchema, keys []string) instance {
	located := instance{value: root, schema: rootSchema, pos: root.Pos}
	for _, key := range keys {
		segment := pathSegment{name: key, isBracketed: located.value.Is(frontmatter.List)}
		located.value = segment.getValue(located.value)
		located.schema = located.schema.getChild(segment)
		located.path = append(located.path, segment)
		if located.value != nil && located.value.Line > 0 {
			located.pos = located.value.Pos
		}
	}
	return located
}

func (i instance) newViolation(message string) violation {
	return violation{path: i.path, pos: i.pos, message: message}
}

// newKeyViolations returns a violation at each of the keys, which may be missing.
func (i instance) newKeyViolations(message string, keys ...string) []violation {
	var violations []violation
	for _, key := range keys {
		found := i.newViolation(message)
		found.path = append(slices.Clip(i.path), pathSegment{name: key})
		for _, field := range i.value.Entries() {
			if field.Key == key {
				found.pos = field.Pos
			}
		}
		violations = append(violations, found)
	}
	return violations
}

// findViolations flattens err, the validator's tree of errors about root. err may be nil.
func findViolations(err error, root *Value, rootSchema *mergedSchema) []violation {
	failure, isFailure := errors.AsType[*jsonschema.ValidationError](err)
	if !isFailure {
		return nil
	}
	rejected := locateInstance(root, rootSchema, failure.InstanceLocation)
	switch errorKind := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var violations []violation
		for _, cause := range failure.Causes {
			violations = append(violations, findViolations(cause, root, rootSchema)...)
		}
		return violations
	case *kind.AnyOf, *kind.OneOf:
		var branches [][]violation
		for _, cause := range failure.Causes {
			branches = append(branches, findViolations(cause, root, rootSchema))
		}
		return rejected.summarizeBranches(branches)
	case *kind.Required:
		missing := slices.DeleteFunc(slices.Clone(errorKind.Missing), rejected.schema.suppliesProperty)
		return rejected.newKeyViolations("is required but missing", missing...)
	case *kind.AdditionalProperties:
		return rejected.newKeyViolations("the schema does not allow this key", errorKind.Properties...)
	case *kind.PropertyNames:
		return rejected.newKeyViolations("the schema does not allow this name for a key", errorKind.Property)
	}
	found := rejected.newViolation(formatErrorKind(failure.ErrorKind, rejected.value))
	_, found.isFormat = failure.ErrorKind.(*kind.Format)
	return []violation{found}
}

// suppliesProperty reports whether the property has a value even if a document omits it.
func (s *mergedSchema) suppliesProperty(name string) bool {
	declared := s.getProperty(name)
	return declared != nil && (declared.defaultValue != nil || declared.isDerived() || declared.isPart)
}

// summarizeBranches combines the violations of each subschema of anyOf or oneOf.
func (i instance) summarizeBranches(branches [][]violation) []violation {
	if len(branches) == 0 {
		return []violation{i.newViolation("matches more than one oneOf subschema")}
	}
	var reasons []string
	for _, branch := range branches {
		// Such a subschema is the intended one. It has no violation if defaults supply what it requires.
		if !slices.ContainsFunc(branch, func(found violation) bool { return !found.isFormat }) {
			return branch
		}
		for _, found := range branch {
			reasons = append(reasons, strings.TrimPrefix(found.String(), i.path.String()+": "))
		}
	}
	slices.Sort(reasons)
	details := strings.Join(slices.Compact(reasons), "; ")
	return []violation{i.newViolation("does not match any anyOf/oneOf subschema (" + details + ")")}
}

func formatErrorKind(errorKind jsonschema.ErrorKind, value *Value) string {
	actual := "a value"
	if value.IsScalar() {
		actual = fmt.Sprintf("%.80s", value.AppendJSON(nil, false))
	} else if value != nil {
		actual = value.Kind.Describe()
	}
	printer := message.NewPrinter(language.English)
	switch errorKind := errorKind.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be of type %s, not %s", strings.Join(errorKind.Want, " or "), actual)
	case *kind.Pattern:
		return fmt.Sprintf("%s does not match the pattern %s", actual, errorKind.Want)
	case *kind.Format:
		if example := getTimeFormatExample(errorKind.Want); example != "" { // Their errors quote Go's time layouts.
			return fmt.Sprintf("%s is not a valid %s, such as %s", actual, errorKind.Want, example)
		}
		return fmt.Sprintf("%s is not a valid %s: %v", actual, errorKind.Want, errorKind.Err)
	case *kind.Enum, *kind.Const:
		return errorKind.LocalizedString(printer) + ", not " + actual
	case *kind.RefCycle:
		return referenceCycleMessage
	}
	return errorKind.LocalizedString(printer)
}

// getTimeFormatExample returns a valid value of a date or time format, or "" for any other format.
func getTimeFormatExample(format string) string {
	switch format {
	case "date":
		return "2025-12-31"
	case "time":
		return "23:59:00Z"
	case "date-time":
		return "2025-12-31T23:59:00Z"
	}
	return ""
}
