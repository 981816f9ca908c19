package frontmatter2schema

import "testing"

// FuzzPath checks that String inverts parsePath.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"a.b[0].c", "shop.books[].tags", "a[", "a[1]x", "$.a", "名[007][]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		paths := []valuePath{
			parsePath(text, isInlineNameRune, false),
			parsePath(text, isStandaloneNameRune, false),
			parsePath(text, isDirectiveNameRune, true),
		}
		for _, path := range paths {
			if path != nil && path.String() != text {
				t.Fatalf("parsePath(%q).String() = %q, expected the input", text, path)
			}
		}
	})
}
