package frontmatter2schema_test

import (
	"context"
	"fmt"
	"testing/fstest"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

// site could also be os.DirFS, disk.Dir or an embed.FS.
var site = fstest.MapFS{
	"schema.yaml": {Data: []byte(`
x-template: index.yaml
properties:
  pages:
    x-frontmatter-part: true
    items:
      required: [title]
      properties:
        title: {type: string}
        rank: {type: integer}
  tags: {x-derived-from: "pages[].tags", x-derived-unique: true}
`)},
	"index.yaml":    {Data: []byte(`pages: "{@items}"`)},
	"docs/intro.md": {Data: []byte("---\ntitle: Intro\ntags: [start]\n---\nHello.\n")},
}

func Example() {
	schema, err := f2s.Compile(site, "schema.yaml", nil)
	if err != nil {
		panic(err)
	}
	result, err := schema.Generate(context.Background(), site, []string{"docs"}, nil)
	if err != nil {
		panic(err)
	}
	output, _ := f2s.Encode(result.Value, f2s.YAML)
	fmt.Printf("%s", output)
	// Output:
	// pages:
	//   - title: Intro
	//     tags:
	//       - start
	// tags:
	//   - start
}

func ExampleSchema_Validate() {
	schema, _ := f2s.Compile(site, "schema.yaml", nil)
	for _, problem := range schema.Validate("draft.md", []byte("---\nrank: first\n---\n")) {
		fmt.Println(problem.Line, problem.Col, problem.Message)
	}
	// Output:
	// 1 1 title: is required but missing
	// 2 7 rank: must be of type integer, not "first"
}

func ExampleSchema_Assemble() {
	schema, _ := f2s.Compile(site, "schema.yaml", nil)
	document := schema.Parse("from a database", []byte("---\ntitle: 1.10\n---\n"), nil)
	result, _ := schema.Assemble(context.Background(), []*f2s.Document{document}, nil)
	fmt.Println(result.Value.Any())
	// Output: map[pages:[map[title:1.10]] tags:[]]
}

// A site index lists each page's path, newest first, and groups the pages by tag.
func Example_siteIndex() {
	files := fstest.MapFS{
		"schema.yaml": {Data: []byte(`
x-template: index.yaml
x-template-items: page.yaml
properties:
  pages: {x-frontmatter-part: true, x-sort-by: [-date]}
  byTag: {x-group-by: tags}
`)},
		"index.yaml":           {Data: []byte(`pages: "{@items}"`)},
		"page.yaml":            {Data: []byte(`"{$path}"`)},
		"blog/first.md":        {Data: []byte("---\ndate: 2026-03-01\ntags: [go, cli]\n---\n")},
		"blog/second.mdx":      {Data: []byte("+++\ndate = 2026-11-20\ntags = ['go']\n+++\n")},
		"blog/drafts/third.md": {Data: []byte("---\ndate: 2027-01-05\n---\n")},
	}
	schema, err := f2s.Compile(files, "schema.yaml", nil)
	if err != nil {
		panic(err)
	}
	result, err := schema.Generate(context.Background(), files, []string{"blog"}, &f2s.Options{Exclude: []string{"drafts"}})
	if err != nil {
		panic(err)
	}
	output, _ := f2s.Encode(result.Value, f2s.YAML)
	fmt.Printf("%s", output)
	// Output:
	// pages:
	//   - blog/second.mdx
	//   - blog/first.md
	// byTag:
	//   cli:
	//     - blog/first.md
	//   go:
	//     - blog/second.mdx
	//     - blog/first.md
}

func ExampleFindHandwrittenLine() {
	fmt.Println(f2s.FindHandwrittenLine([]byte("# Tags\n\n- start\n")))
	fmt.Println(f2s.FindHandwrittenLine([]byte("# Notes\n\nRead this first.\n")))
	// Output:
	// 0
	// 3
}
