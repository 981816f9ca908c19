// Package shell formats text for a POSIX shell.
package shell

import "strings"

const safeCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/"

// QuoteArgument returns argument as one shell word, quoted only if necessary.
func QuoteArgument(argument string) string {
	if argument != "" && strings.Trim(argument, safeCharacters) == "" {
		return argument
	}
	return "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
}
