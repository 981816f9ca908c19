package iterator

import "testing"

func TestSecretMaskerSelectsVariablesByName(t *testing.T) {
	const value = "value-1234"
	expectedByName := map[string]string{}
	for _, name := range []string{
		"GH_TOKEN", "TOKEN", "APIKEY", "API_KEYS", "AWS_SECRET_ACCESS_KEY", "SECRET_KEY_BASE", "DB_PASSWORD", "PGPASSWORD", "PASSWORD2",
		"MYSQL_PWD", "SMTP_PASS", "GITHUB_PAT", "GPG_PASSPHRASE", "SLACK_WEBHOOK_URL", "npm_config__authToken", "BASIC_AUTH",
	} {
		expectedByName[name] = maskText
	}
	for _, name := range []string{
		"PATH", "PWD", "OLDPWD", "GIT_AUTHOR_NAME", "SSH_AUTH_SOCK", "TOKEN_FILE", "MAX_THINKING_TOKENS", "KEYBOARD", "TOKENIZER", "_",
	} {
		expectedByName[name] = value
	}
	for name, expected := range expectedByName {
		t.Run(name, func(t *testing.T) {
			if actual := newSecretMasker([]string{name + "=" + value})(value); actual != expected {
				t.Errorf("with %s=%s: got %q, expected %q", name, value, actual, expected)
			}
		})
	}
}

func TestSecretMaskerReplacesValues(t *testing.T) {
	tests := []struct{ name, variable, input, expected string }{
		{"URL", "DATABASE_URL=postgres://u:hunter2@db/x", "postgres://u:hunter2@db/x", "postgres://u:***@db/x"},
		{"password of a URL alone", "DATABASE_URL=postgres://u:hunter2@db/x", "it is hunter2", "it is ***"},
		{"URL without a user", "CACHE=redis://:hunter2@cache", "hunter2", "***"},
		{"percent-encoded password", "DB=postgres://u:p%40ss%2Fword@db", "p@ss/word p%40ss%2Fword", "*** ***"},
		{"unescaped password", "DB=postgres://u:p@ss/w#rd@db", "p@ss/w#rd", "***"},
		{"list of URLs", "PROXY=https://a:first1@x,https://b:second2@y", "first1 second2", "*** ***"},
		{"token as the user", "REMOTE=https://0123456789abcdefghij@host/r", "0123456789abcdefghij", "***"},
		{"login as the user", "REMOTE=ssh://deploy@host/r", "deploy", "deploy"},
		{"email address", "EMAIL=first.middle.last.name@example.com", "first.middle.last.name", "first.middle.last.name"},
		{"DSN without a scheme", "DB=root:hunter2@tcp(db)/x", "hunter2", "***"},
		{"query parameter", "API=https://host/v1?region=europe&api_key=hunter2", "europe hunter2", "europe ***"},
		{"connection string", "DB=Server=db;Uid=admin;Pwd=hunter2;", "admin hunter2", "admin ***"},
		{"quoted parameter", "DB=host=db password='hunter 2'", "hunter 2", "***"},
		{"URL that is not in the environment", "A=b", "cloned https://u:p@host/r", "cloned https://u:***@host/r"},
		{"URL with a port", "A=b", "http://host:8080/@me", "http://host:8080/@me"},
		{"command inside a URL", "A=b", "curl a://b:$(command)@c", "curl a://b:$(command)@c"},
		{"JSON escapes", `TOKEN=a"b\c<d`, `{"x":"a\"b\\c<d"}`, `{"x":"***"}`},
		{"query escapes", "TOKEN=a+b/c=d", "?t=a%2Bb%2Fc%3Dd", "?t=***"},
		{"one line of a key", "KEY=first line\r\nsecond line\r\n", "> second line", "> ***"},
		{"short value", "TOKEN=1", "line 1", "line 1"},
		{"boolean", "USE_AUTH=false", "it is false", "it is false"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if actual := newSecretMasker([]string{test.variable})(test.input); actual != test.expected {
				t.Errorf("with %q, masking %q: got %q, expected %q", test.variable, test.input, actual, test.expected)
			}
		})
	}
}
