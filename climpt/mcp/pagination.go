package mcp

import (
	"slices"
	"strings"
)

const (
	promptPageSize = 500
	skillPageSize  = 100 // each skill has any number of files
	// cursorPrefix distinguishes Climpt's cursors from the SDK's, which are base64.
	cursorPrefix = "climpt:"
)

// selectPage returns the page of sortedKeys that follows cursor, and the cursor of
// the next page, if any. A cursor holds the last key of its page instead of an
// index, so that it stays valid when the library changes.
func selectPage(sortedKeys []string, cursor string, pageSize int) (keys []string, nextCursor string) {
	start := 0
	if lastKey, ok := strings.CutPrefix(cursor, cursorPrefix); ok {
		index, found := slices.BinarySearch(sortedKeys, lastKey)
		start = index
		if found {
			start++
		}
	}
	keys = sortedKeys[start:]
	if len(keys) <= pageSize {
		return keys, ""
	}
	return keys[:pageSize], cursorPrefix + keys[pageSize-1]
}

// splitCursor returns cursor as the SDK's or as Climpt's; the other result is "".
// A list has the pages of the SDK first, and Climpt's entries start on the last of those.
func splitCursor(cursor string) (sdkCursor, climptCursor string) {
	if strings.HasPrefix(cursor, cursorPrefix) {
		return "", cursor
	}
	return cursor, ""
}
