package mcp

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

// normalizeArguments converts tool arguments as clients send them to the types of
// schema: "3" to a number, a JSON string to an array or object, and "" or null to an
// absent argument. Anything else is left for the SDK's validation to report.
func normalizeArguments(raw json.RawMessage, schema *jsonschema.Schema) json.RawMessage {
	if string(raw) == "null" || string(raw) == `""` {
		return nil
	}
	raw = decodeEmbeddedJSON(raw)
	var arguments map[string]json.RawMessage
	if err := json.Unmarshal(raw, &arguments); err != nil {
		return raw
	}
	changed := false
	for name, value := range arguments {
		property := schema.Properties[name]
		switch {
		case string(value) == "null" || string(value) == `""`:
			delete(arguments, name)
			changed = true
		case property != nil && property.Type != "string" && value[0] == '"':
			arguments[name] = decodeEmbeddedJSON(value)
			changed = true
		}
	}
	if !changed {
		return raw
	}
	normalized, err := json.Marshal(arguments)
	if err != nil {
		return raw
	}
	return normalized
}

// decodeEmbeddedJSON returns the content of value if value is a string that contains JSON, and otherwise value.
func decodeEmbeddedJSON(value json.RawMessage) json.RawMessage {
	if len(value) == 0 || value[0] != '"' {
		return value
	}
	var content string
	if err := json.Unmarshal(value, &content); err != nil {
		return value
	}
	if !json.Valid([]byte(content)) {
		return value
	}
	return json.RawMessage(content)
}
