package mcp

import (
	"maps"
	"strconv"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Claude Code splits the text after a prompt's name into shell words, assigns one
// to each declared argument, and silently drops the rest. For that client, each
// prompt declares overflow arguments that receive those words.
const (
	claudeCodeClientName = "claude-code"
	// maxUnquotedWordCount is the number of words that the only argument of a prompt may span.
	maxUnquotedWordCount = 32
)

func needsOverflowArguments(client *sdk.Implementation) bool {
	return client != nil && client.Name == claudeCodeClientName
}

// listOverflowNames returns the overflow arguments of a prompt with argumentCount
// arguments. The last one only detects too many words. With several arguments it is
// the only one, since it is unknown where an unquoted value ends.
func listOverflowNames(argumentCount int) []string {
	lastPosition := argumentCount + 1
	switch argumentCount {
	case 0:
		return nil
	case 1:
		lastPosition = maxUnquotedWordCount + 1
	}
	var names []string
	for position := argumentCount + 1; position <= lastPosition; position++ {
		names = append(names, "_"+strconv.Itoa(position)) // no variable name starts with "_"
	}
	return names
}

// extractOverflowWords returns values without the overflow arguments, and their words in order.
func extractOverflowWords(values map[string]string, argumentCount int) (remaining map[string]string, words []string, err error) {
	remaining = maps.Clone(values)
	names := listOverflowNames(argumentCount)
	for index, name := range names {
		word := values[name]
		if word == "" {
			continue
		}
		if index == len(names)-1 {
			return nil, nil, newInvalidParamsError("too many words, starting at %q: put double quotes around each value that contains spaces", word)
		}
		words = append(words, word)
		delete(remaining, name)
	}
	return remaining, words, nil
}
