package format

import "strings"

// findFirst returns the lowest offset of any of the substrings in text, or -1.
func findFirst(text string, substrings ...string) int {
	first := -1
	for _, substring := range substrings {
		if index := strings.Index(text, substring); index >= 0 && (first < 0 || index < first) {
			first = index
		}
	}
	return first
}

// findMatch returns the lowest offset of substring in text that isMatch accepts, or -1.
func findMatch(text, substring string, isMatch func(offset int) bool) int {
	for offset := 0; ; offset++ {
		index := strings.Index(text[offset:], substring)
		if index < 0 {
			return -1
		}
		offset += index
		if isMatch(offset) {
			return offset
		}
	}
}

// cutNumber returns the decimal number at the start of text, and its length, which is 0 if there is none.
func cutNumber(text string) (number, length int) {
	const maxNumber = 1 << 24 // more than any count of arguments
	for length < len(text) && '0' <= text[length] && text[length] <= '9' {
		number = min(10*number+int(text[length]-'0'), maxNumber)
		length++
	}
	return number, length
}

// cutWord returns the ASCII letters, digits, underscores and extraCharacters at the start of text.
func cutWord(text, extraCharacters string) string {
	for index := range len(text) {
		if !isWordCharacter(text[index]) && strings.IndexByte(extraCharacters, text[index]) < 0 {
			return text[:index]
		}
	}
	return text
}

func isWordCharacter(character byte) bool {
	isLetter := 'a' <= character && character <= 'z' || 'A' <= character && character <= 'Z'
	return isLetter || '0' <= character && character <= '9' || character == '_'
}
