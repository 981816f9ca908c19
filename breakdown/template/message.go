package template

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Role is the author of a message.
type Role string

// The roles.
const (
	RoleSystem    Role = "system"
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
)

func parseRole(name string) (Role, error) {
	switch role := Role(name); role {
	case RoleSystem, RoleUser, RoleAssistant:
		return role, nil
	case "model":
		return RoleAssistant, nil
	}
	return "", fmt.Errorf("unknown role %q: expected system, user, assistant or model", truncateText(name))
}

// Message is one message of a rendered prompt.
type Message struct {
	Role  Role
	Parts []Part

	// terminatedText is a large text with a newline appended. It shares the memory of
	// the last part, so that FormatMessages need not copy it.
	terminatedText string
}

// Part is text, or media if URL is set.
type Part struct {
	Text        string
	URL         string
	ContentType string
}

func (p Part) isMedia() bool {
	return p.URL != ""
}

func (p Part) hasContent() bool {
	return p.isMedia() || strings.TrimLeftFunc(p.Text, unicode.IsSpace) != ""
}

// Text returns the message's text exactly as rendered, with the URL for each media part.
func (m Message) Text() string {
	texts := make([]string, len(m.Parts))
	for index, part := range m.Parts {
		texts[index] = part.Text
		if part.isMedia() {
			texts[index] = part.URL
		}
	}
	return strings.Join(texts, "")
}

type jsonMessage[Content string | []jsonPart] struct {
	Role    Role    `json:"role"`
	Content Content `json:"content"`
}

type jsonPart struct {
	Type        string `json:"type"`
	Text        string `json:"text,omitempty"`
	URL         string `json:"url,omitempty"`
	ContentType string `json:"contentType,omitempty"`
}

// MarshalJSON returns {"role", "content"}. The content is a string, or with media a list
// of parts, which omits text of only white space.
func (m Message) MarshalJSON() ([]byte, error) {
	if !slices.ContainsFunc(m.Parts, Part.isMedia) {
		return encodeMessage(m.Role, m.Text())
	}
	var parts []jsonPart
	for _, part := range m.Parts {
		if part.isMedia() {
			parts = append(parts, jsonPart{Type: "media", URL: part.URL, ContentType: part.ContentType})
		} else if part.hasContent() {
			parts = append(parts, jsonPart{Type: "text", Text: part.Text})
		}
	}
	return encodeMessage(m.Role, parts)
}

func encodeMessage[Content string | []jsonPart](role Role, content Content) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(jsonMessage[Content]{role, content}); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}

// FormatMessages returns messages as text that ends in a newline. A single user message
// is its text. Otherwise each message is a line "[role]" and its trimmed text, with a
// blank line between messages.
func FormatMessages(messages []Message) string {
	if len(messages) == 0 {
		return "\n"
	}
	if len(messages) == 1 && messages[0].Role == RoleUser {
		return messages[0].formatTerminatedText()
	}
	var pieces []string
	for index, message := range messages {
		if index > 0 {
			pieces = append(pieces, "\n")
		}
		pieces = append(pieces, "[", string(message.Role), "]\n", strings.TrimSpace(message.Text()), "\n")
	}
	return strings.Join(pieces, "")
}

func (m Message) formatTerminatedText() string {
	text := m.Text()
	if strings.HasSuffix(text, "\n") {
		return text
	}
	// The comparison detects a caller's change to Parts. It is immediate for shared memory.
	if len(m.terminatedText) == len(text)+1 && m.terminatedText[:len(text)] == text {
		return m.terminatedText
	}
	return text + "\n"
}
