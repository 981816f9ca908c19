package packages

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	formatVersion     = 1 // of the manifest and of the lock file
	maxStoredFileSize = 256 << 10
)

// readStoredFile returns the bytes of the manifest or the lock file, or nil if it does not exist.
func readStoredFile(fsys fs.FS, path string) ([]byte, error) {
	content, err := disk.ReadFile(fsys, path, maxStoredFileSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, newFileError(path, err)
	}
	return content, nil
}

// parseStoredFile parses the manifest or the lock file, and validates its version and top-level keys.
func parseStoredFile(content []byte, allowedKeys ...string) (*frontmatter.Value, error) {
	document, err := frontmatter.ParseYAML(content)
	if err != nil {
		return nil, err
	}
	// The version comes first, because a newer one explains any unknown key.
	if err := validateVersion(document.Get("version")); err != nil {
		return nil, err
	}
	if err := validateKeys(document, "the file", allowedKeys...); err != nil {
		return nil, err
	}
	return document, nil
}

func validateVersion(value *frontmatter.Value) error {
	if value == nil {
		return nil
	}
	version, err := strconv.Atoi(value.String())
	if err != nil || version < 1 {
		return newPositionedError(value.Pos, "version must be the integer %d", formatVersion)
	}
	if version > formatVersion {
		return newPositionedError(value.Pos, "format version %d is newer than the supported version %d: upgrade Climpt", version, formatVersion)
	}
	return nil
}

func isAbsent(value *frontmatter.Value) bool {
	return value == nil || value.Is(frontmatter.Null)
}

// validateMapping accepts a mapping or an absent value. The subject names the value in the error.
func validateMapping(value *frontmatter.Value, subject string) error {
	if isAbsent(value) || value.Is(frontmatter.Object) {
		return nil
	}
	return newPositionedError(value.Pos, "%s must be a mapping", subject)
}

func validateKeys(value *frontmatter.Value, subject string, allowedKeys ...string) error {
	keyList := strings.Join(allowedKeys, ", ")
	if !isAbsent(value) && !value.Is(frontmatter.Object) {
		return newPositionedError(value.Pos, "%s must be a mapping with the keys %s", subject, keyList)
	}
	for _, field := range value.Entries() {
		if !slices.Contains(allowedKeys, field.Key) {
			return newPositionedError(field.Pos, "unknown key %q in %s: expected one of %s", field.Key, subject, keyList)
		}
	}
	return nil
}

// validatePackageEntry accepts a mapping of allowedKeys to scalars.
func validatePackageEntry(entry frontmatter.Field, allowedKeys ...string) error {
	subject := "package " + strconv.Quote(entry.Key)
	if err := validateKeys(entry.Value, subject, allowedKeys...); err != nil {
		return err
	}
	for _, field := range entry.Value.Entries() {
		if !field.Value.IsScalar() && !isAbsent(field.Value) {
			return newPositionedError(field.Pos, "%s of %s must be a string", field.Key, subject)
		}
	}
	return nil
}

// formatScalar returns text as a YAML string that is valid in block and flow context.
func formatScalar(text string) string {
	isPlainCharacter := func(character rune) bool {
		return isASCIIAlphanumeric(character) || strings.ContainsRune("._-/", character)
	}
	isPlain := text != "" && isASCIIAlphanumeric(rune(text[0])) && containsOnly(text, isPlainCharacter)
	if isPlain && frontmatter.Resolve(text) == frontmatter.String {
		return text
	}
	return strconv.Quote(text)
}

func isASCIIAlphanumeric(character rune) bool {
	return 'a' <= character && character <= 'z' || 'A' <= character && character <= 'Z' || '0' <= character && character <= '9'
}

func containsOnly(text string, isAllowed func(rune) bool) bool {
	return strings.TrimLeftFunc(text, isAllowed) == ""
}

// newPositionedError returns a diagnostic whose path [newFileError] supplies.
func newPositionedError(pos frontmatter.Pos, format string, args ...any) error {
	diagnostic := frontmatter.NewDiagnostic("", pos, format, args...)
	return &diagnostic
}

func newFileError(path string, err error) error {
	diagnostic := frontmatter.ConvertError(path, err)
	return &diagnostic
}
