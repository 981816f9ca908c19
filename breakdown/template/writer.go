package template

import (
	"slices"
	"strings"
)

// chunkSize is the length from which a string is kept by reference until its part ends,
// so that a large input is copied once.
const chunkSize = 32 << 10

// messageWriter assembles the output of an evaluation.
type messageWriter struct {
	messages []Message
	current  Message
	chunks   []string // the current text part, before buffer
	buffer   []byte
	size     int64 // of all output; past MaxOutputSize, text is discarded

	indents []string // of the enclosing partials, outermost first
	// indentedCount is how many of indents the current line already has.
	indentedCount int
}

func (w *messageWriter) isOverLimit() bool {
	return w.size > MaxOutputSize
}

func (w *messageWriter) writeText(text string) {
	if len(w.indents) == 0 {
		w.appendText(text)
		return
	}
	for line := range strings.Lines(text) {
		if w.isOverLimit() {
			return
		}
		for _, indent := range w.indents[w.indentedCount:] {
			w.appendText(indent)
		}
		w.appendText(line)
		w.indentedCount = len(w.indents)
		if strings.HasSuffix(line, "\n") {
			w.indentedCount = 0
		}
	}
}

func (w *messageWriter) pushIndent(indent string) {
	w.indents = append(w.indents, indent)
}

func (w *messageWriter) popIndent() {
	w.indents = w.indents[:len(w.indents)-1]
	w.indentedCount = min(w.indentedCount, len(w.indents))
}

func (w *messageWriter) appendText(text string) {
	w.size += int64(len(text))
	if w.isOverLimit() {
		return
	}
	if len(w.buffer)+len(text) > chunkSize {
		w.flushBuffer()
	}
	if len(text) > chunkSize {
		w.chunks = append(w.chunks, text)
		return
	}
	w.buffer = append(w.buffer, text...)
}

func (w *messageWriter) flushBuffer() {
	if len(w.buffer) > 0 {
		w.chunks = append(w.chunks, string(w.buffer))
		w.buffer = w.buffer[:0]
	}
}

func (w *messageWriter) endTextPart() {
	if len(w.chunks) == 0 {
		if len(w.buffer) > 0 {
			w.current.Parts = append(w.current.Parts, Part{Text: string(w.buffer)})
			w.buffer = w.buffer[:0]
		}
		return
	}
	w.flushBuffer()
	terminated := strings.Join(append(w.chunks, "\n"), "")
	w.chunks = nil
	w.current.terminatedText = terminated
	w.current.Parts = append(w.current.Parts, Part{Text: terminated[:len(terminated)-1]})
}

func (w *messageWriter) writeMedia(url, contentType string) {
	w.endTextPart()
	w.size += int64(len(url) + len(contentType))
	w.current.Parts = append(w.current.Parts, Part{URL: url, ContentType: contentType})
}

// startMessage ends the current message, and drops it if it is only white space.
func (w *messageWriter) startMessage(role Role) {
	w.endTextPart()
	if slices.ContainsFunc(w.current.Parts, Part.hasContent) {
		w.messages = append(w.messages, w.current)
	}
	w.current = Message{Role: role}
}

// finishMessages returns all messages. With keepBlank, output of only white space is one message.
func (w *messageWriter) finishMessages(keepBlank bool) []Message {
	w.endTextPart()
	if keepBlank && len(w.messages) == 0 {
		return []Message{w.current}
	}
	w.startMessage(RoleUser)
	if w.messages == nil {
		return []Message{}
	}
	return w.messages
}
