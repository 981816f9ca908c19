package frontmatter

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
)

// ParseJSON parses a JSON file. An error is a [*Diagnostic].
func ParseJSON(file []byte) (*Value, error) { return parseJSON(Decode(file), 1) }

// ParseJSONFrontmatter is the [Syntax] of a JSON object whose first line is "{" alone.
func ParseJSONFrontmatter(text []byte, firstLine int) (*Value, error) {
	if !bytes.HasPrefix(text, []byte("{")) {
		return nil, nil
	}
	line, rest := cutLine(text)
	isMDXComment := bytes.HasPrefix(bytes.TrimSpace(rest), []byte("/*"))
	if len(trimLineEnd(line)) > 1 || isMDXComment {
		return nil, nil
	}

	opening := Pos{Line: firstLine, Col: 1}
	head := text[:min(len(text), MaxSize)]
	var object json.RawMessage
	err := json.NewDecoder(bytes.NewReader(head)).Decode(&object)
	switch {
	case err == nil:
		return parseJSON(object, firstLine)
	case !errors.Is(err, io.ErrUnexpectedEOF):
		return parseJSON(head, firstLine) // for the position of the syntax error
	case len(text) > MaxSize:
		return nil, newSizeError(opening)
	}
	return nil, &Diagnostic{Pos: opening, Message: "JSON frontmatter is not closed: end it with }", Cause: err}
}

// parseJSON parses text, which starts on firstLine.
func parseJSON(text []byte, firstLine int) (*Value, error) {
	source := string(text)
	if err := validateUTF8(source, firstLine); err != nil {
		return nil, err
	}
	parser := newJSONParser(source, firstLine)
	// The error offsets of a json.Decoder are unreliable, so the syntax is validated first.
	if !json.Valid(text) {
		syntaxError, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage)))
		position := parser.cursor.AdvanceTo(max(int(syntaxError.Offset)-1, 0))
		return nil, newError(position, "invalid JSON: %v", syntaxError)
	}
	return parser.parseValue(0)
}

// jsonParser builds values from valid JSON.
type jsonParser struct {
	cursor         Cursor
	decoder        *json.Decoder
	omitsPositions bool
}

func newJSONParser(source string, firstLine int) *jsonParser {
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	return &jsonParser{cursor: NewCursor(source, firstLine), decoder: decoder}
}

func (p *jsonParser) readToken() (json.Token, Pos) {
	source := p.cursor.source
	rest := strings.TrimLeft(source[p.decoder.InputOffset():], " \t\r\n,:")
	token, _ := p.decoder.Token() // the source is valid
	if p.omitsPositions {
		return token, Pos{}
	}
	return token, p.cursor.AdvanceTo(len(source) - len(rest))
}

// parseValue parses the next value, which is inside depth collections.
func (p *jsonParser) parseValue(depth int) (*Value, error) {
	token, position := p.readToken()
	switch token := token.(type) {
	case string:
		return &Value{Kind: String, Pos: position, Text: token}, nil
	case bool:
		return &Value{Kind: Bool, Pos: position, Text: strconv.FormatBool(token)}, nil
	case json.Number:
		if canonicalizeNumber(string(token)) == "" {
			return nil, newError(position, "the number %s is out of range", token)
		}
		return &Value{Kind: Number, Pos: position, Text: string(token)}, nil
	case json.Delim:
		if depth == MaxDepth {
			return nil, newDepthError(position)
		}
		if token == '{' {
			return p.parseObject(position, depth+1)
		}
		return p.parseList(position, depth+1)
	}
	return &Value{Kind: Null, Pos: position}, nil
}

func (p *jsonParser) parseList(position Pos, depth int) (*Value, error) {
	list := &Value{Kind: List, Pos: position}
	for p.decoder.More() {
		item, err := p.parseValue(depth)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, item)
	}
	p.readToken() // the closing bracket
	return list, nil
}

func (p *jsonParser) parseObject(position Pos, depth int) (*Value, error) {
	object := &Value{Kind: Object, Pos: position}
	var keys keySet
	for p.decoder.More() {
		key, keyPosition := p.readToken()
		value, err := p.parseValue(depth)
		if err != nil {
			return nil, err
		}
		field := Field{Key: key.(string), Pos: keyPosition, Value: value}
		if !keys.insert(field.Key, object.Fields) {
			return nil, newDuplicateKeyError(field)
		}
		object.Fields = append(object.Fields, field)
	}
	p.readToken() // the closing brace
	return object, nil
}
