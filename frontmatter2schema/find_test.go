package frontmatter2schema_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestFindFiles(t *testing.T) {
	fsys := fstest.MapFS{
		"d/a.md": {}, "d/B.md": {}, "d/a/z.md": {}, "d/a-b/y.markdown": {}, "d/.dot/x.md": {}, "d/n.txt": {}, "[x]/one.md": {},
		"e/a.mdx": {}, "e/b.MDC": {}, "e/c.txt": {}, "e/node_modules/d.md": {}, "e/.git/e.md": {},
	}
	tests := []struct{ name, inputs, expected string }{
		{"directory", "d", "d/.dot/x.md d/B.md d/a-b/y.markdown d/a.md d/a/z.md"},
		{"input order without duplicates", "d/n.txt d/a.md d/*", "d/n.txt d/a.md d/B.md"},
		{"literal name before glob", "d/{a,a-b}/** [x]", "d/a-b/y.markdown d/a/z.md [x]/one.md"},
		{"extensions and skipped directories", "e", "e/a.mdx e/b.MDC"},
		{"glob that names extensions", "e/*.{txt,mdx}", "e/a.mdx e/c.txt"},
		{"glob with a wildcard extension", "e/*.*", "e/a.mdx e/b.MDC"},
		{"brace that spans a slash", "{d/a,e}/*.md*", "d/a/z.md e/a.mdx"},
		{"explicit node_modules", "e/node_modules", "e/node_modules/d.md"},
		{"quoted glob", f2s.QuoteGlob("[x]") + "/*", "[x]/one.md"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			paths, err := f2s.FindFiles(fsys, strings.Fields(test.inputs)...)
			if strings.Join(paths, " ") != test.expected || err != nil {
				t.Errorf("%s gave %q and error %v, expected %s", test.inputs, paths, err, test.expected)
			}
		})
	}
}

func TestFindFilesRefusesIrregularFile(t *testing.T) {
	fsys := fstest.MapFS{"pipe.md": {Mode: fs.ModeNamedPipe}}
	if _, err := f2s.FindFiles(fsys, "pipe.md"); !errors.Is(err, disk.ErrNotRegular) {
		t.Errorf("got error %v, expected ErrNotRegular", err)
	}
}

func TestExclude(t *testing.T) {
	const page = "---\n---\n"
	tests := []struct{ name, glob, expected string }{
		{"name at any depth", "_*.md", `["docs/drafts/a.md"]`},
		{"directory name", "drafts/", `["docs/_index.md"]`},
		{"path", "docs/_*.md", `["docs/drafts/_index.md","docs/drafts/a.md"]`},
		{"double star", "**/drafts/**", `["docs/_index.md"]`},
		{"whole input", "docs", `[]`},
	}
	var cases []generateCase
	for _, test := range tests {
		cases = append(cases, generateCase{
			name:           test.name,
			item:           `"{$path}"`,
			files:          map[string]string{"docs/_index.md": page, "docs/drafts/_index.md": page, "docs/drafts/a.md": page},
			options:        &f2s.Options{Exclude: []string{test.glob}},
			expectedOutput: test.expected,
		})
	}
	runGenerateCases(t, cases)
}
