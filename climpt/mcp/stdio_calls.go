package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	methodListen    = "subscriptions/listen"
	methodCancelled = "notifications/cancelled"
)

// callTracker holds the calls of a stdio connection until their responses are written.
type callTracker struct {
	writeLine func([]byte) error
	awaited   sync.WaitGroup // the pending calls other than subscriptions

	mutex   sync.Mutex // guards pending, its values and their batches
	pending map[jsonrpc.ID]*pendingCall
}

type pendingCall struct {
	batch          *responseBatch // nil unless the call is part of a batch
	isSubscription bool           // it lasts until it is cancelled, so nothing may wait for it
	isCancelled    bool
}

// responseBatch collects the responses to one batch.
type responseBatch struct {
	pendingCount int
	responses    [][]byte
}

// encodeIfComplete returns the JSON array of the responses, or nil if a call is pending or there are none.
func (b *responseBatch) encodeIfComplete() []byte {
	if b.pendingCount > 0 || len(b.responses) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.responses, []byte(",")), []byte("]"))
}

func newCallTracker(writeLine func([]byte) error) *callTracker {
	return &callTracker{writeLine: writeLine, pending: map[jsonrpc.ID]*pendingCall{}}
}

// trackRequest records a call or a cancellation. batch may be nil.
func (t *callTracker) trackRequest(request *jsonrpc.Request, batch *responseBatch) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !request.IsCall() {
		if request.Method == methodCancelled {
			t.markCancelled(request.Params)
		}
		return nil
	}
	if t.pending[request.ID] != nil {
		return fmt.Errorf("request id %v is already in use", request.ID.Raw())
	}
	call := &pendingCall{isSubscription: request.Method == methodListen}
	t.pending[request.ID] = call
	if call.isSubscription {
		return nil
	}
	t.awaited.Add(1)
	if batch != nil {
		call.batch = batch
		batch.pendingCount++
	}
	return nil
}

// markCancelled ignores invalid params and an unknown id, as the protocol requires.
func (t *callTracker) markCancelled(rawParams json.RawMessage) {
	var params struct {
		RequestID any `json:"requestId"`
	}
	if err := json.Unmarshal(rawParams, &params); err != nil {
		return
	}
	id, err := jsonrpc.MakeID(params.RequestID)
	if err != nil {
		return
	}
	if call := t.pending[id]; call != nil {
		call.isCancelled = true
	}
}

// completeCall writes the encoded response to the call id, unless the call was
// cancelled or its batch has other pending calls.
func (t *callTracker) completeCall(id jsonrpc.ID, response []byte) error {
	call, line := t.removeCall(id, response)
	if call != nil && !call.isSubscription {
		defer t.awaited.Done()
	}
	if line == nil {
		return nil
	}
	return t.writeLine(line)
}

// removeCall returns the call id, if it is pending, and the line to write for its response, if any.
func (t *callTracker) removeCall(id jsonrpc.ID, response []byte) (call *pendingCall, line []byte) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	call = t.pending[id]
	if call == nil {
		return nil, response
	}
	delete(t.pending, id)
	if call.batch != nil {
		call.batch.pendingCount--
		if !call.isCancelled {
			call.batch.responses = append(call.batch.responses, response)
		}
		return call, call.batch.encodeIfComplete()
	}
	if call.isCancelled {
		return call, nil
	}
	return call, response
}

func (t *callTracker) waitForResponses() {
	t.awaited.Wait()
}
