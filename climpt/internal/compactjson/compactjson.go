// Package compactjson encodes JSON for a model or a person to read.
package compactjson

import (
	"bytes"
	"encoding/json"
)

// Marshal is [json.Marshal] with <, > and & unescaped.
func Marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}
