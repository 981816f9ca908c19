package packages

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestReadManifest(t *testing.T) {
	const twoPackages = "packages:\n  z: {git: \"ssh://git@host:2222/a.git\", ref: 1.10}\n  a:\n    path: vendor/a\n"
	expectedPackages := []Package{
		{Name: "z", Git: "ssh://git@host:2222/a.git", Ref: "1.10", Pos: frontmatter.Pos{Line: 2, Col: 3}},
		{Name: "a", Path: "vendor/a", Pos: frontmatter.Pos{Line: 3, Col: 3}},
	}
	testCases := []struct {
		name     string
		text     string
		expected Manifest
	}{
		{"empty file", "", Manifest{}},
		{"only comments", "# none\n", Manifest{}},
		{"keys without values", "version: 1\npackages:\nformats:\n", Manifest{}},
		{"no formats", "formats: []\n", Manifest{Formats: []string{}}},
		{"name lists", "formats: [skill, claude]\nexport: gemini\n", Manifest{Formats: []string{"skill", "claude"}, ExportTargets: []string{"gemini"}}},
		{"packages in file order", twoPackages, Manifest{Packages: expectedPackages}},
		{"BOM and CRLF", "\ufeff" + strings.ReplaceAll(twoPackages, "\n", "\r\n"), Manifest{Packages: expectedPackages}},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			manifest, err := ReadManifest(fstest.MapFS{ManifestPath: {Data: []byte(testCase.text)}})
			if err != nil || !reflect.DeepEqual(*manifest, testCase.expected) {
				t.Errorf("ReadManifest(%q) = %+v, %v; expected %+v", testCase.text, manifest, err, testCase.expected)
			}
		})
	}
}

func TestReadManifestReportsPosition(t *testing.T) {
	testCases := []struct {
		name     string
		text     string
		expected string
	}{
		{"unknown key", "\npackage: {}\n", `:2:1: unknown key "package"`},
		{"unknown package key", "packages:\n  a: {url: x}\n", `:2:7: unknown key "url" in package "a"`},
		{"newer version before unknown key", "future: 1\nversion: 2\n", ":2:10: format version 2 is newer"},
		{"invalid version", "version: one\n", ":1:10: version must be"},
		{"list of packages", "packages: [a]\n", ":1:11: packages must be a mapping"},
		{"URL in place of a mapping", "packages:\n  a: acme/prompts\n", `:2:6: package "a" must be a mapping with the keys git, ref, path`},
		{"list as ref", "packages:\n  a: {ref: [x]}\n", `:2:7: ref of package "a" must be a string`},
		{"unknown format", "formats: [skills]\n", `:1:11: unknown value "skills" in formats`},
		{"unknown export target", "export: [skill]\n", `:1:10: unknown value "skill" in export`},
		{"duplicate package", "packages:\n  a: {path: x}\n  a: {path: y}\n", ":3:3: "},
		{"oversized file", strings.Repeat("#", maxStoredFileSize+1), ": larger than the limit"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			_, err := ReadManifest(fstest.MapFS{ManifestPath: {Data: []byte(testCase.text)}})
			assertErrorContains(t, err, ManifestPath+testCase.expected)
		})
	}
}
