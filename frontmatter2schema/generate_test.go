package frontmatter2schema_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

var indexCase = generateCase{
	schema: `
properties:
  pages: {x-frontmatter-part: true, x-sort-by: -rank, uniqueItems: true, items: {required: [title], properties: {title: {type: string}}}}
  byTag: {x-group-by: tags}
  tags: {x-derived-from: 'pages[].tags', x-derived-unique: true}`,
	container: `pages: "{@items}"`,
	item:      `{name: "{$index}. {title}", tags: "{tags}"}`,
	documents: []string{"title: a\nrank: 0\ntags: [x]"},
}

func compileIndexSchema(t testing.TB) *f2s.Schema {
	t.Helper()
	schema, err := f2s.Compile(indexCase.buildFS(), "schema.yaml", nil)
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// parsePages returns documents that each have a tag of their own and a common one.
func parsePages(schema *f2s.Schema, count int) []*f2s.Document {
	documents := make([]*f2s.Document, count)
	for index := range documents {
		text := fmt.Appendf(nil, "---\ntitle: Page %d\nrank: -%[1]d\ntags: [t%[1]d, common]\n---\n", index)
		documents[index] = schema.Parse("page.md", text, nil)
	}
	return documents
}

func TestSchemaIsSafeForConcurrentUse(t *testing.T) {
	schema := compileIndexSchema(t)
	documents := parsePages(schema, 300)
	var runs sync.WaitGroup
	for count := 1; count <= len(documents); count += 23 {
		runs.Go(func() {
			result, err := schema.Assemble(t.Context(), documents[:count], nil)
			if err != nil {
				t.Errorf("%d documents gave error %v", count, err)
				return
			}
			if tagCount := len(result.Value.Get("tags").Items); tagCount != count+1 {
				t.Errorf("%d documents gave %d tags, expected %d", count, tagCount, count+1)
			}
			lastName := result.Value.Get("pages").Items[count-1].Get("name").Text
			if expected := fmt.Sprintf("%d. Page %[1]d", count-1); lastName != expected {
				t.Errorf("the last of %d documents is %q, expected %q", count, lastName, expected)
			}
		})
	}
	runs.Wait()
}

func TestGenerateStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := compileIndexSchema(t).Generate(ctx, indexCase.buildFS(), []string{"docs"}, nil)
	if result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and error %v, expected nil and context.Canceled", result, err)
	}
}

// BenchmarkScaling reports the time per document, which must not depend on their count.
func BenchmarkScaling(b *testing.B) {
	schema := compileIndexSchema(b)
	for _, format := range []f2s.Format{f2s.JSON, f2s.YAML, f2s.XML, f2s.Markdown} {
		for _, count := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprint(format, "/", count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					result, err := schema.Assemble(b.Context(), parsePages(schema, count), nil)
					if err != nil {
						b.Fatal(err)
					}
					if _, err := f2s.Encode(result.Value, format); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/doc")
			})
		}
	}
}
