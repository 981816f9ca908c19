// Package spelling finds the word that a misspelled one was meant to be.
package spelling

import (
	"strings"
	"unicode"
)

const (
	// maxRuneCount bounds the quadratic comparison; later characters are ignored.
	maxRuneCount = 96
	// minCorrectableLength is the length below which any word is one edit from many others.
	minCorrectableLength = 4
)

// ComputeDistance returns the number of insertions, deletions, substitutions and
// adjacent transpositions that turn a into b. If that exceeds limit, it returns limit+1.
func ComputeDistance(a, b []rune, limit int) int {
	a = a[:min(len(a), maxRuneCount)]
	b = b[:min(len(b), maxRuneCount)]
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	var rows [3][maxRuneCount + 1]uint8
	for column := range len(b) + 1 {
		rows[0][column] = uint8(column)
	}
	for row := 1; row <= len(a); row++ {
		current := &rows[row%3]
		previous := &rows[(row+2)%3]
		beforePrevious := &rows[(row+1)%3]
		current[0] = uint8(row)
		rowMinimum := current[0]
		for column := 1; column <= len(b); column++ {
			substitution := previous[column-1]
			if a[row-1] != b[column-1] {
				substitution++
			}
			distance := min(substitution, previous[column]+1, current[column-1]+1)
			if row > 1 && column > 1 && a[row-1] == b[column-2] && a[row-2] == b[column-1] {
				distance = min(distance, beforePrevious[column-2]+1)
			}
			current[column] = distance
			rowMinimum = min(rowMinimum, distance)
		}
		if int(rowMinimum) > limit {
			return limit + 1
		}
	}
	return min(int(rows[len(a)%3][len(b)]), limit+1)
}

// CompareWords returns the edit distance of two words, ignoring letter case.
func CompareWords(a, b string) int {
	return ComputeDistance([]rune(strings.ToLower(a)), []rune(strings.ToLower(b)), maxRuneCount)
}

// FindSimilarWord returns the first candidate that differs from word only in letter
// case, separators and at most one edit. It returns "" if there is none.
func FindSimilarWord(word string, candidates ...string) string {
	normalizedWord := normalizeWord(word)
	for _, candidate := range candidates {
		normalizedCandidate := normalizeWord(candidate)
		limit := 1
		if len(normalizedCandidate) < minCorrectableLength {
			limit = 0
		}
		if ComputeDistance(normalizedWord, normalizedCandidate, limit) <= limit {
			return candidate
		}
	}
	return ""
}

func normalizeWord(word string) []rune {
	var normalized []rune
	for _, character := range word {
		if !strings.ContainsRune("_- .", character) {
			normalized = append(normalized, unicode.ToLower(character))
		}
	}
	return normalized
}
