package breakdown

import (
	"cmp"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// FormatVariant returns the [File.Variant] of an edition and an adaptation. Both may be empty.
func FormatVariant(edition, adaptation string) string {
	edition = cmp.Or(edition, DefaultVariant)
	if adaptation == "" {
		return edition
	}
	return edition + "_" + adaptation
}

// SplitVariant is the inverse of [FormatVariant]. An edition may itself contain "_",
// so the longest of knownEditions that matches is used.
func SplitVariant(variant string, knownEditions []string) (edition, adaptation string) {
	edition, _, _ = strings.Cut(variant, "_")
	for _, known := range knownEditions {
		if len(known) > len(edition) && strings.HasPrefix(variant+"_", known+"_") {
			edition = known
		}
	}
	return edition, strings.TrimPrefix(variant[len(edition):], "_")
}

// FormatFileName returns the name of the native file of an edition and an adaptation. Both may be empty.
func FormatFileName(edition, adaptation string) string {
	return nativeFilePrefix + FormatVariant(edition, adaptation) + ".md"
}

func isMarkdownPath(path string) bool {
	extension := filepath.Ext(path)
	return strings.EqualFold(extension, ".md") || strings.EqualFold(extension, ".markdown")
}

func parseNativeFileName(fileName string) (variant string, isNative bool) {
	rest, found := strings.CutPrefix(fileName, nativeFilePrefix)
	if !found || !isMarkdownPath(rest) {
		return "", false
	}
	variant = strings.TrimSuffix(rest, filepath.Ext(rest))
	return norm.NFC.String(variant), isValidWord(variant)
}
