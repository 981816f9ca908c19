package iterator

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/climpt/internal/compactjson"
)

const (
	maskText = "***"
	// minSecretLength keeps a value such as "1" from being masked wherever it occurs.
	minSecretLength = 5
	// minTokenLength distinguishes a token in the user name of a URL from a login such as "git".
	minTokenLength = 20
)

// secretPatterns find credentials inside the value of a variable.
type secretPatterns struct {
	userInfo  *regexp.Regexp // group 1 is the user and password that start a URL's authority, or a DSN such as user:password@tcp(host)
	parameter *regexp.Regexp // groups 1 and 2 are a name and its value in a query or connection string
}

// newSecretMasker returns a function that replaces the secrets of env, and the password of any URL, in a text.
func newSecretMasker(env []string) func(string) string {
	patterns := secretPatterns{
		userInfo:  regexp.MustCompile(`^([^:/@\s]*(?::\S+)?)@`),
		parameter: regexp.MustCompile(`([\w.-]+)=("[^"]*"|'[^']*'|[^\s&;,]+)`),
	}
	var secrets []string
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if isSecretName(name) {
			secrets = append(secrets, value)
			secrets = append(secrets, strings.Split(value, "\n")...) // A key may be quoted in part, or with other line endings.
		}
		secrets = append(secrets, patterns.findEmbeddedSecrets(value)...)
	}
	replacer := newSecretReplacer(secrets)
	// The password excludes shell operators, so that masking cannot hide part of a printed command.
	urlPassword := regexp.MustCompile("(://[^:/@\\s]*:)[^/\\s\"'`()<>|;&]+@")
	return func(text string) string {
		text = replacer.Replace(text)
		if !strings.Contains(text, "://") {
			return text
		}
		return urlPassword.ReplaceAllString(text, "${1}"+maskText+"@")
	}
}

// isSecretName reports whether a variable or parameter with this name holds a secret.
func isSecretName(name string) bool {
	name = strings.ToUpper(name)
	if name == "PWD" { // The working directory.
		return false
	}
	words := strings.FieldsFunc(name, func(character rune) bool { return !unicode.IsLetter(character) })
	if len(words) == 0 || slices.Contains(words, "MAX") { // As in MAX_OUTPUT_TOKENS.
		return false
	}
	switch words[len(words)-1] {
	case "FILE", "PATH", "DIR", "SOCK": // The location of a secret.
		return false
	}
	return slices.ContainsFunc(words, isSecretWord)
}

func isSecretWord(word string) bool {
	switch word {
	case "PAT", "PASS", "PW", "PWD", "AUTH", "AUTHORIZATION", "BEARER", "JWT", "CREDS", "COOKIE", "SALT", "WEBHOOK", "SIG":
		return true
	}
	for _, stem := range []string{"SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL"} {
		if strings.Contains(word, stem) {
			return true
		}
	}
	singular := strings.TrimSuffix(word, "S")
	return strings.HasSuffix(singular, "TOKEN") || strings.HasSuffix(singular, "KEY") // Not KEYBOARD or TOKENIZER.
}

// findEmbeddedSecrets returns the credentials in a value that is a URL or a connection string.
func (p secretPatterns) findEmbeddedSecrets(value string) []string {
	var secrets []string
	// A password may contain "/" and "@", so it ends at the last "@" before the next URL.
	for index, part := range strings.Split(value, "://") {
		match := p.userInfo.FindStringSubmatch(part)
		if match == nil {
			continue
		}
		user, password, _ := strings.Cut(match[1], ":")
		secrets = append(secrets, password)
		isInURL := index > 0
		if isInURL && len(user) >= minTokenLength {
			secrets = append(secrets, user)
		}
	}
	for _, match := range p.parameter.FindAllStringSubmatch(value, -1) {
		// In an ODBC string, Pwd is the password.
		if isSecretName(match[1]) || strings.EqualFold(match[1], "pwd") {
			secrets = append(secrets, strings.Trim(match[2], `"'`))
		}
	}
	for _, encoded := range slices.Clone(secrets) {
		if decoded, err := url.PathUnescape(encoded); err == nil {
			secrets = append(secrets, decoded)
		}
	}
	return secrets
}

// newSecretReplacer masks each secret as it is, in a JSON string and in a URL.
func newSecretReplacer(secrets []string) *strings.Replacer {
	var encodings []string
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		if len(secret) >= minSecretLength && !strings.EqualFold(secret, "false") {
			encodings = append(encodings, secret, escapeJSONString(secret), url.QueryEscape(secret))
		}
	}
	// Longest first, because one secret may be a prefix of another.
	slices.SortFunc(encodings, func(a, b string) int { return len(b) - len(a) })
	var replacements []string
	for _, encoding := range encodings {
		replacements = append(replacements, encoding, maskText)
	}
	return strings.NewReplacer(replacements...)
}

// escapeJSONString returns text as it appears between the quotes of a JSON string.
func escapeJSONString(text string) string {
	quoted, _ := compactjson.Marshal(text) // Every string is encodable.
	return string(quoted[1 : len(quoted)-1])
}
