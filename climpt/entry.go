package climpt

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/cache"
	"github.com/climpt-go/climpt/climpt/internal/search"
)

// entry is the commands of one name, and one document of the search index. Successive
// libraries share the entries that have not changed.
type entry struct {
	name breakdown.Name
	// encodedCommands is the only stored form, so that a search decodes only its
	// results, and no command retains the text of its file.
	encodedCommands []byte
	textHash        hash // of the examples and the body

	decodeOnce sync.Once
	commands   []*Command

	// document is set from the parse until a library passes it to its index.
	document *search.Document
}

// newEntry returns the entry of commands, which have one name. Shadowed ones come last.
func newEntry(commands []*Command, examples []string, body string) *entry {
	if truncated := search.TruncateBody(body); len(truncated) < len(body) {
		body = strings.Clone(truncated)
	}
	e := &entry{name: commands[0].Name, encodedCommands: encodeCommands(commands)}
	e.textHash = computeHash(append(slices.Clip(examples), body)...)
	e.document = newSearchDocument(commands)
	e.document.Examples = examples
	e.document.Body = body
	return e
}

func newSearchDocument(commands []*Command) *search.Document {
	name := commands[0].Name
	document := &search.Document{Names: []string{name.Profile, name.Action, name.Target}}
	for _, command := range commands {
		for _, text := range []string{command.Title, command.Description} {
			if !command.IsShadowed && !slices.Contains(document.Text, text) { // Editions often repeat it.
				document.Text = append(document.Text, text)
			}
		}
	}
	return document
}

// takeDocument returns the entry's document, and releases its text.
func (e *entry) takeDocument() search.Document {
	document := e.document
	e.document = nil
	if document == nil { // A registry's entry has only the text of its commands.
		document = newSearchDocument(e.listCommands())
	}
	return *document
}

func (e *entry) listCommands() []*Command {
	e.decodeOnce.Do(func() { e.commands = decodeCommands(e.name, e.encodedCommands) })
	return e.commands
}

// listVariants returns the commands that are not shadowed.
func (e *entry) listVariants() []*Command {
	commands := e.listCommands()
	if count := slices.IndexFunc(commands, func(command *Command) bool { return command.IsShadowed }); count >= 0 {
		return commands[:count:count]
	}
	return commands
}

func (e *entry) hasSameCommands(other *entry) bool {
	return e == other || e.name == other.name && bytes.Equal(e.encodedCommands, other.encodedCommands)
}

// encodeEntry appends e, which may be nil, without its name.
func encodeEntry(encoder *cache.Encoder, e *entry) {
	if e == nil {
		encoder.WriteBytes(nil)
		return
	}
	encoder.WriteBytes(e.encodedCommands)
	encoder.WriteInt64(int64(e.textHash))
}

func decodeEntry(d *cache.Decoder, name breakdown.Name) *entry {
	encodedCommands := d.ReadBytes()
	if len(encodedCommands) == 0 {
		return nil
	}
	return &entry{name: name, encodedCommands: encodedCommands, textHash: hash(d.ReadInt64())}
}

// hash identifies a list of strings across processes. That of an empty list is 0.
type hash uint64

func computeHash(texts ...string) hash {
	if len(texts) == 0 {
		return 0
	}
	data := make([]byte, 0, 512)
	for _, text := range texts {
		data = binary.AppendUvarint(data, uint64(len(text)))
		data = append(data, text...)
	}
	digest := sha256.Sum256(data)
	return hash(binary.LittleEndian.Uint64(digest[:]))
}
