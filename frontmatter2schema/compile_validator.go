package frontmatter2schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// newCompiler returns a validator compiler that has the loaded files and can load no others.
func (l *loader) newCompiler() *jsonschema.Compiler {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.AssertFormat()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) { return compilePattern(source) })
	for index, file := range l.files {
		// This fails only for an invalid or repeated URL.
		_ = compiler.AddResource(formatFileURL(index), l.convertForValidator(file.resource.root))
	}
	return compiler
}

// convertForValidator is [Value.Any] with the validator's URLs in place of identifiers and references.
func (l *loader) convertForValidator(value *Value) any {
	switch value.Kind {
	case frontmatter.List:
		list := make([]any, len(value.Items))
		for index, item := range value.Items {
			list[index] = l.convertForValidator(item)
		}
		return list
	case frontmatter.Object:
		object := make(map[string]any, len(value.Fields))
		for _, field := range value.Fields {
			object[field.Key] = l.convertForValidator(field.Value)
		}
		if location, isSchema := l.locations[value]; isSchema {
			l.rewriteKeywords(object, value, location)
		}
		return object
	}
	return value.Any()
}

func (l *loader) rewriteKeywords(keywords map[string]any, schema *Value, location schemaLocation) {
	for _, keyword := range []string{"$ref", "$dynamicRef"} {
		if resolvedURL := l.resolvedURLs[reference{schema, keyword}]; resolvedURL != "" {
			keywords[keyword] = resolvedURL
		}
	}
	resource := location.resource
	idKeyword := resource.dialect.getIDKeyword()
	if schema.Get(idKeyword).Is(frontmatter.String) {
		delete(keywords, idKeyword)
	}
	// The validator needs an embedded resource only for its dynamic scope or its dialect.
	isEmbeddedResource := schema == resource.root && location.pointer != ""
	if isEmbeddedResource && (!resource.dialect.isLegacy() || schema.Get("$schema") != nil) {
		keywords[idKeyword] = resource.validatorURL
	}
	if resource.dialect.ignoresSiblings(schema) {
		delete(keywords, "const") // the one sibling that the validator would apply
	}
}

// compileValidator returns the validator of a subschema, or nil after reporting an error.
func (l *loader) compileValidator(compiler *jsonschema.Compiler, schema *Value) *jsonschema.Schema {
	validator, err := compiler.Compile(l.locations[schema].formatURL())
	if err == nil {
		return validator
	}
	metaschemaError, isMetaschemaError := errors.AsType[*jsonschema.SchemaValidationError](err)
	if isMetaschemaError && l.reportMetaschemaViolations(metaschemaError) {
		return nil
	}
	message := err.Error()
	if loadError, isLoadError := errors.AsType[*jsonschema.LoadURLError](err); isLoadError {
		message = fmt.Sprintf("%q is not a known draft of JSON Schema, and URLs are not fetched", loadError.URL)
	}
	// Backward, so that the URL of file 1 does not match inside that of file 10.
	for index, file := range slices.Backward(l.files) {
		message = strings.ReplaceAll(message, formatFileURL(index), file.path)
	}
	l.reportError(schema, frontmatter.Pos{}, "invalid schema: %s", message)
	return nil
}

// reportMetaschemaViolations reports whether it could locate any violation in a file.
func (l *loader) reportMetaschemaViolations(failure *jsonschema.SchemaValidationError) bool {
	indexText, pointer, _ := strings.Cut(strings.TrimPrefix(failure.URL, validatorURLPrefix), "#")
	fileIndex, err := strconv.Atoi(indexText)
	if err != nil {
		return false
	}
	root := l.files[fileIndex].resource.root
	invalidSchema := parsePointer(pointer).getValue(root)
	if invalidSchema == nil {
		return false
	}
	violations := findViolations(failure.Err, invalidSchema, nil)
	for _, found := range violations {
		l.reportError(root, found.pos, "invalid schema: %s", found)
	}
	return len(violations) > 0
}
