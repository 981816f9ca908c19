package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLineSize is the size limit of one stdio message or batch, in bytes.
const maxLineSize = 64 << 20

// stdioConnection is a transport with one JSON-RPC message or batch per line. Unlike
// the SDK's, it continues after an invalid line, completes the pending calls when the
// input ends, and sends no response to a cancelled request.
type stdioConnection struct {
	input     *bufio.Reader
	incoming  chan jsonrpc.Message // closed when the input has ended and no call is pending
	readError error                // set before incoming is closed
	calls     *callTracker

	closed    chan struct{}
	closeOnce sync.Once

	outputMutex sync.Mutex // guards only output, so that reading continues while a write blocks
	output      io.Writer
}

func newStdioConnection(input io.Reader, output io.Writer) *stdioConnection {
	connection := &stdioConnection{
		input:    bufio.NewReaderSize(input, 64<<10),
		incoming: make(chan jsonrpc.Message),
		closed:   make(chan struct{}),
		output:   output,
	}
	connection.calls = newCallTracker(connection.writeLine)
	return connection
}

func (c *stdioConnection) Connect(context.Context) (sdk.Connection, error) {
	go c.readInput() // Read must be interruptible, and a read of input is not
	return c, nil
}

func (c *stdioConnection) SessionID() string { return "" }

func (c *stdioConnection) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

func (c *stdioConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.incoming:
		if !ok {
			return nil, c.readError
		}
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *stdioConnection) Write(_ context.Context, message jsonrpc.Message) error {
	data, err := encodeMessage(message)
	if err != nil {
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		return c.calls.completeCall(response.ID, data)
	}
	return c.writeLine(data)
}

func (c *stdioConnection) readInput() {
	defer close(c.incoming)
	for c.readError == nil {
		var line []byte
		line, c.readError = c.readLine()
		for _, message := range c.parseLine(line) {
			select {
			case c.incoming <- message:
			case <-c.closed:
				c.readError = io.EOF
				return
			}
		}
	}
	c.calls.waitForResponses()
}

// readLine returns the next line. Of a line over maxLineSize it keeps only enough to exceed that limit.
func (c *stdioConnection) readLine() ([]byte, error) {
	var line []byte
	for {
		fragment, err := c.input.ReadSlice('\n')
		if len(line) <= maxLineSize {
			line = append(line, fragment...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// parseLine returns the valid messages of line, and responds to the invalid ones.
func (c *stdioConnection) parseLine(line []byte) []jsonrpc.Message {
	if len(line) > maxLineSize {
		c.writeError(encodeError(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("message exceeds the size limit of %d MiB", maxLineSize>>20)))
		return nil
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return nil
	}
	if line[0] == '[' {
		return c.parseBatch(line)
	}
	message, errorResponse := c.acceptMessage(line, nil)
	if errorResponse != nil {
		c.writeError(errorResponse)
		return nil
	}
	return []jsonrpc.Message{message}
}

// parseBatch accepts a batch under every protocol revision. Only 2025-03-26 requires it.
func (c *stdioConnection) parseBatch(line []byte) []jsonrpc.Message {
	var elements []json.RawMessage
	if err := json.Unmarshal(line, &elements); err != nil {
		c.writeError(encodeParseError(err))
		return nil
	}
	if len(elements) == 0 {
		c.writeError(encodeError(nil, jsonrpc.CodeInvalidRequest, "batch must not be empty"))
		return nil
	}
	// The SDK has none of the batch's calls yet, so nothing else accesses it here.
	batch := &responseBatch{}
	var messages []jsonrpc.Message
	for _, element := range elements {
		message, errorResponse := c.acceptMessage(element, batch)
		if errorResponse != nil {
			batch.responses = append(batch.responses, errorResponse)
			continue
		}
		messages = append(messages, message)
	}
	if data := batch.encodeIfComplete(); data != nil {
		c.writeError(data)
	}
	return messages
}

// acceptMessage decodes and tracks one message, or returns the response that rejects it. batch may be nil.
func (c *stdioConnection) acceptMessage(data []byte, batch *responseBatch) (message jsonrpc.Message, errorResponse []byte) {
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return nil, encodeDecodingError(data, err)
	}
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return message, nil
	}
	if err := c.calls.trackRequest(request, batch); err != nil {
		// With its id, the client would take this for the response to the earlier call.
		return nil, encodeError(nil, jsonrpc.CodeInvalidRequest, err.Error())
	}
	return message, nil
}

// writeError ignores a write error, which the next response reports to the SDK.
func (c *stdioConnection) writeError(response []byte) {
	_ = c.writeLine(response)
}

func (c *stdioConnection) writeLine(data []byte) error {
	c.outputMutex.Lock()
	defer c.outputMutex.Unlock()
	_, err := c.output.Write(append(data, '\n'))
	return err
}
