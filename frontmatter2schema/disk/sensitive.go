package disk

import "strings"

// IsSensitiveName reports whether a path component is .git or starts with .env, in any letter
// case. Such a file may hold credentials although it is inside a project.
func IsSensitiveName(name string) bool {
	if !strings.HasPrefix(name, ".") {
		return false
	}
	name = strings.ToLower(name)
	return name == ".git" || strings.HasPrefix(name, ".env")
}
