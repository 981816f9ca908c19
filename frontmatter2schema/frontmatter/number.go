package frontmatter

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// maxRadixDigitCount limits hexadecimal and octal numbers, whose conversion is not linear.
const maxRadixDigitCount = 4096

// Resolve returns the kind that text has as a plain (unquoted) YAML scalar.
func Resolve(text string) Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if canonicalizeNumber(text) != "" {
		return Number
	}
	return String
}

// canonicalizeNumber returns the shortest JSON form of a YAML number, or "" if text is not a number.
func canonicalizeNumber(text string) string {
	sign := ""
	digits := strings.TrimPrefix(text, "+")
	if strings.HasPrefix(text, "-") {
		sign = "-"
		digits = text[1:]
	}
	if digits == "" || digits[0] != '.' && !isDigit(digits[0]) {
		return ""
	}
	// Go's parsers accept digit separators, but YAML 1.2 has none.
	if strings.Contains(digits, "_") {
		return ""
	}
	if strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0o") {
		return canonicalizeRadixInteger(sign, digits)
	}
	hasLeadingZero := len(digits) > 1 && digits[0] == '0' && isDigit(digits[1])
	switch {
	case hasLeadingZero || strings.Trim(digits, "0123456789.eE+-") != "":
		return ""
	case digits == "0":
		return digits
	case strings.Trim(digits, "0123456789") == "":
		return sign + digits
	}
	return canonicalizeFloat(sign + digits)
}

func canonicalizeRadixInteger(sign, digits string) string {
	if len(digits) > maxRadixDigitCount {
		return ""
	}
	integer, ok := new(big.Int).SetString(sign+digits, 0)
	if !ok {
		return ""
	}
	return integer.String()
}

// canonicalizeFloat formats text as JavaScript would.
func canonicalizeFloat(text string) string {
	number, err := strconv.ParseFloat(text, 64)
	magnitude := math.Abs(number)
	switch {
	case err != nil:
		return ""
	case magnitude == 0:
		return "0"
	case magnitude < 1e-6 || magnitude >= 1e21:
		return strings.Replace(strconv.FormatFloat(number, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func isDigit(character byte) bool { return '0' <= character && character <= '9' }
