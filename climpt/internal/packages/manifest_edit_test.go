package packages

import (
	"errors"
	"strings"
	"testing"
)

func TestEditManifest(t *testing.T) {
	const entry = `new: { git: "h:r", ref: "1.10" }`
	replacement := &Package{Name: "new", Git: "h:r", Ref: "1.10"}
	testCases := []struct {
		name        string
		text        string
		replacement *Package
		expected    string
	}{
		{"add to no file", "", replacement, "packages:\n  " + entry + "\n"},
		{"add without final line end", "# note\nformats:\n- skill", replacement, "# note\nformats:\n- skill\npackages:\n  " + entry + "\n"},
		{"add to null", "packages: # none\nexport: claude\n", replacement, "packages: # none\n  " + entry + "\nexport: claude\n"},
		{"add to empty flow mapping", "packages: {}\n", replacement, "packages:\n  " + entry + "\n"},
		{
			"add to block mapping",
			"packages:\n    z: {path: z} # last\n\n    é:\n        # why\n        path: a\n\n# Targets\nexport: claude\n", replacement,
			"packages:\n    z: {path: z} # last\n\n    é:\n        # why\n        path: a\n    " + entry + "\n\n# Targets\nexport: claude\n",
		},
		{"add after multi-line flow entry", "packages:\n  a: {\n    path: a\n  }\n", replacement, "packages:\n  a: {\n    path: a\n  }\n  " + entry + "\n"},
		{"add to flow mapping", "packages: { é: {path: 'a}'' #'} } # }\n", replacement, "packages: { é: {path: 'a}'' #'}, " + entry + " } # }\n"},
		{"add to JSON", `{"packages": {}}`, replacement, `{"packages": {` + entry + `}}`},
		{"add to JSON without packages", `{"export": []}`, replacement, `{"export": [], packages: { ` + entry + ` }}`},
		{"set ref in flow entry", "packages:\n  new: {git: h:r, ref: 'v1' } # pin\n", replacement, "packages:\n  new: {git: h:r, ref: \"1.10\" } # pin\n"},
		{"set ref in block entry", "packages:\n  new:\n    ref: v1 # pin\n    git: h:r\n", replacement, "packages:\n  new:\n    ref: \"1.10\" # pin\n    git: h:r\n"},
		{"set missing ref", "packages:\n  new:\n    git: h:r\n", replacement, "packages:\n  new:\n    git: h:r\n    ref: \"1.10\"\n"},
		{"remove only entry", "# top\npackages:\n  new: {path: a} # own\nexport: claude\n", nil, "# top\npackages:\nexport: claude\n"},
		{"remove block entry", "packages:\n  # group\n  new:\n    path: a\n  # next\n  b: {path: b}\n", nil, "packages:\n  # group\n  # next\n  b: {path: b}\n"},
		{"remove flow entry", "packages: {\n  new: {path: a},\n  b: {path: b}\n}\n", nil, "packages: {\n  b: {path: b}\n}\n"},
		{"remove last flow entry", "packages: {b: {path: b}, new: {path: a}}\n", nil, "packages: {b: {path: b}, }\n"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			assertEdit := func(text, expected string) {
				t.Helper()
				edited, err := editManifest([]byte(text), "new", testCase.replacement)
				if err != nil || string(edited) != expected {
					t.Errorf("editManifest(%q) = %q, %v; expected %q", text, edited, err, expected)
				}
			}
			assertEdit(testCase.text, testCase.expected)
			if strings.Contains(testCase.text, "\n") {
				convertToWindows := func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") }
				assertEdit(convertToWindows(testCase.text), convertToWindows(testCase.expected))
			}
		})
	}
}

func TestEditManifestRefusesToChangeOtherEntries(t *testing.T) {
	const text = "packages:\n  a: &shared {git: h:r, ref: v1}\n  b: *shared\n"
	for name, replacement := range map[string]*Package{"remove": nil, "set ref": {Name: "a", Git: "h:r", Ref: "v2"}} {
		t.Run(name, func(t *testing.T) {
			edited, err := editManifest([]byte(text), "a", replacement)
			if !errors.Is(err, errUnsupportedLayout) {
				t.Errorf("editManifest(%q) = %q, %v; expected %v", text, edited, err, errUnsupportedLayout)
			}
		})
	}
}

// An edit succeeds with the expected entries or fails; it never panics.
func FuzzEditManifest(f *testing.F) {
	f.Add("packages:\n  a: {git: x, ref: 'v'} # c\n  b:\n    path: b\n", "a", "v2")
	f.Add(`{"packages": {"a": {"git": "x"}}}`, "b", "true")
	f.Fuzz(func(t *testing.T, text, name, ref string) {
		for _, replacement := range []*Package{nil, {Name: name, Git: "x", Ref: ref}} {
			edited, err := editManifest([]byte(text), name, replacement)
			if err != nil {
				continue
			}
			manifest, err := parseManifest(edited)
			if err != nil {
				t.Fatalf("editManifest(%q) = %q, which is invalid: %v", text, edited, err)
			}
			declared, isDeclared := manifest.findPackage(name)
			if isDeclared != (replacement != nil) || isDeclared && declared.Ref != ref {
				t.Errorf("editManifest(%q, %q, %+v) = %q", text, name, replacement, edited)
			}
		}
	})
}
