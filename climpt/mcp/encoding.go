package mcp

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// encodeMessage is [jsonrpc.EncodeMessage] without a second scan of a result that is already encoded.
func encodeMessage(message jsonrpc.Message) ([]byte, error) {
	response, ok := message.(*jsonrpc.Response)
	if !ok || response.Error != nil || response.Result == nil {
		return jsonrpc.EncodeMessage(message)
	}
	id, err := json.Marshal(response.ID.Raw())
	if err != nil {
		return nil, err
	}
	const envelopeCapacity = 64
	buffer := make([]byte, 0, len(response.Result)+envelopeCapacity)
	return fmt.Appendf(buffer, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, []byte(response.Result)), nil
}

// encodeError returns an error response. It has no id if rawID is neither a string
// nor a number, since MCP does not allow the null id of JSON-RPC.
func encodeError(rawID any, code int64, message string) []byte {
	id, _ := jsonrpc.MakeID(rawID)
	data, _ := jsonrpc.EncodeMessage(&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: message}}) // strings and numbers always encode
	return data
}

func encodeParseError(cause error) []byte {
	return encodeError(nil, jsonrpc.CodeParseError, "invalid JSON: "+cause.Error())
}

// encodeDecodingError returns the response to data, which [jsonrpc.DecodeMessage] rejected with cause.
func encodeDecodingError(data []byte, cause error) []byte {
	var envelope struct {
		ID any `json:"id"`
	}
	err := json.Unmarshal(data, &envelope)
	if syntaxError, ok := errors.AsType[*json.SyntaxError](err); ok {
		return encodeParseError(syntaxError)
	}
	return encodeError(envelope.ID, jsonrpc.CodeInvalidRequest, "invalid JSON-RPC 2.0 message: "+cause.Error())
}
