package prompttest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/climpt-go/climpt/breakdown"
)

// estimateTokenCount counts a quarter of a token for each ASCII character and one for any other, rounded up.
func estimateTokenCount(text string) int {
	quarterCount := 0
	for _, character := range text {
		if character <= unicode.MaxASCII {
			quarterCount++
		} else {
			quarterCount += 4
		}
	}
	return (quarterCount + 3) / 4
}

// normalizer removes from a text what differs between machines: line ends and absolute directories.
type normalizer []directoryLabel

type directoryLabel struct{ directory, label string }

func newNormalizer(sources []breakdown.Source) normalizer {
	var labels normalizer
	for _, source := range sources {
		label := "<package:" + source.Name + ">"
		if source.Name == breakdown.ProjectSourceName {
			label = "<root>"
		}
		directory := source.Tree.Directory()
		// A tree has one source for each format.
		if slices.Contains(labels, directoryLabel{directory, label}) {
			continue
		}
		labels = append(labels, directoryLabel{directory, label})
		if resolved, err := filepath.EvalSymlinks(directory); err == nil && resolved != directory {
			labels = append(labels, directoryLabel{resolved, label})
		}
	}
	// The longest is first, because a package may be inside the project.
	slices.SortFunc(labels, func(a, b directoryLabel) int {
		return cmp.Or(cmp.Compare(len(b.directory), len(a.directory)), cmp.Compare(a.label, b.label))
	})
	return labels
}

func (n normalizer) normalize(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for _, entry := range n {
		text = replaceDirectory(text, entry.directory, entry.label)
	}
	return text
}

func (n normalizer) normalizeMessages(messages []breakdown.Message) []breakdown.Message {
	normalized := make([]breakdown.Message, len(messages))
	for messageIndex, message := range messages {
		parts := slices.Clone(message.Parts)
		for partIndex, part := range parts {
			parts[partIndex].Text = n.normalize(part.Text)
			parts[partIndex].URL = n.normalize(part.URL)
		}
		normalized[messageIndex] = breakdown.Message{Role: message.Role, Parts: parts}
	}
	return normalized
}

// replaceDirectory replaces directory where it is a whole path or starts one, so /app leaves /apple and /src/app alone.
func replaceDirectory(text, directory, label string) string {
	var replaced strings.Builder
	offset := 0
	for {
		index := strings.Index(text[offset:], directory)
		if index < 0 {
			return replaced.String() + text[offset:]
		}
		start := offset + index
		end := start + len(directory)
		replaced.WriteString(text[offset:start])
		if continuesPathBefore(text[:start]) || continuesNameAfter(text[end:]) {
			replaced.WriteString(directory)
		} else {
			replaced.WriteString(label)
		}
		offset = end
	}
}

func continuesPathBefore(before string) bool {
	if before == "" || strings.HasSuffix(before, `\n`) { // a line end in JSON
		return false
	}
	previous := before[len(before)-1]
	return previous == '.' || isNameCharacter(previous)
}

func continuesNameAfter(after string) bool {
	after = strings.TrimPrefix(after, ".") // It may end a sentence.
	return after != "" && isNameCharacter(after[0])
}

// isNameCharacter accepts ASCII only, because Japanese and Chinese put no space around a path.
func isNameCharacter(character byte) bool {
	return character < utf8.RuneSelf && (unicode.IsLetter(rune(character)) || unicode.IsDigit(rune(character)) || character == '_' || character == '-')
}
