package frontmatter2schema

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The characters that are written as numeric references, most because a parser would normalize them.
const (
	numericInXMLText      = "\r'"
	numericInXMLAttribute = "\t\n\r'"
)

type xmlEncoder struct {
	output      []byte
	path        valuePath       // of the value that is being encoded
	isValidName map[string]bool // caches isXMLName
	firstError  error
}

func encodeXML(value *Value) ([]byte, error) {
	encoder := xmlEncoder{output: []byte(`<?xml version="1.0" encoding="UTF-8"?>`), isValidName: map[string]bool{}}
	encoder.writeElement("root", "", value)
	return encoder.output, encoder.firstError
}

func (e *xmlEncoder) startLine() {
	e.output = append(e.output, '\n')
	e.output = appendIndent(e.output, len(e.path))
}

func (e *xmlEncoder) writeElement(name, attributes string, value *Value) {
	e.startLine()
	e.output = append(e.output, "<"+name+attributes+">"...)
	for index, item := range value.Items {
		segment := newIndexSegment(index)
		e.writeChild(segment, "item", ` index="`+segment.name+`"`, item)
	}
	for _, field := range value.Fields {
		segment := pathSegment{name: field.Key}
		if e.isXMLName(field.Key) {
			e.writeChild(segment, field.Key, "", field.Value)
			continue
		}
		escapedKey := string(e.appendEscaped(nil, field.Key, numericInXMLAttribute))
		e.writeChild(segment, "entry", ` key="`+escapedKey+`"`, field.Value)
	}
	if hasMembers(value) {
		e.startLine()
	} else if value.IsScalar() {
		e.output = e.appendEscaped(e.output, formatText(value), numericInXMLText)
	}
	e.output = append(e.output, "</"+name+">"...)
}

func (e *xmlEncoder) writeChild(segment pathSegment, name, attributes string, value *Value) {
	e.path = append(e.path, segment)
	e.writeElement(name, attributes, value)
	e.path = e.path[:len(e.path)-1]
}

func (e *xmlEncoder) appendEscaped(output []byte, text, numericCharacters string) []byte {
	for _, character := range text {
		switch {
		case character == '&':
			output = append(output, "&amp;"...)
		case character == '<':
			output = append(output, "&lt;"...)
		case character == '>':
			output = append(output, "&gt;"...)
		case character == '"':
			output = append(output, "&quot;"...)
		case strings.ContainsRune(numericCharacters, character):
			output = fmt.Appendf(output, "&#%d;", character)
		case isXMLCharacter(character):
			output = utf8.AppendRune(output, character)
		case e.firstError == nil:
			e.firstError = fmt.Errorf("%s: XML cannot represent the character %U", e.path, character)
		}
	}
	return output
}

func isXMLCharacter(character rune) bool {
	if character < ' ' {
		return character == '\t' || character == '\n' || character == '\r'
	}
	return character != 0xfffe && character != 0xffff
}

func (e *xmlEncoder) isXMLName(key string) bool {
	if isValid, isCached := e.isValidName[key]; isCached {
		return isValid
	}
	token, _ := xml.NewDecoder(strings.NewReader("<" + key + "/>")).Token()
	element, isElement := token.(xml.StartElement)
	isValid := isElement && element.Name.Local == key && !strings.Contains(key, ":")
	e.isValidName[key] = isValid
	return isValid
}
