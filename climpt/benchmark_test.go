package climpt_test

import (
	"fmt"
	"testing"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func BenchmarkCatalog(b *testing.B) {
	for _, promptCount := range []int{100, 10_000} {
		for _, language := range []string{"en", "ja"} {
			b.Run(fmt.Sprint(promptCount, "/", language), func(b *testing.B) { benchmarkCatalog(b, promptCount, language == "ja") })
		}
	}
}

func benchmarkCatalog(b *testing.B, promptCount int, isJapanese bool) {
	files, name, description := fixture.GenerateLibrary(promptCount, isJapanese)
	root := fixture.CreateProject(b, files)
	waitForStableTimestamps()
	searchCatalog := func(catalog *climpt.Catalog) *climpt.Library {
		library, err := catalog.Library(b.Context(), "")
		fixture.RequireNoError(b, err)
		if len(library.Search(description, 3)) == 0 {
			b.Fatalf("Search(%q) has no result", description)
		}
		return library
	}
	cached := &climpt.Options{CacheDirectory: b.TempDir()}
	catalog := climpt.Open(root, cached)
	library := searchCatalog(catalog)

	b.Run("open+search", func(b *testing.B) {
		for b.Loop() {
			searchCatalog(climpt.Open(root, nil))
		}
	})
	b.Run("open cached+search", func(b *testing.B) {
		for b.Loop() {
			searchCatalog(climpt.Open(root, cached))
		}
	})
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			library.Search(description, 3)
		}
	})
	b.Run("edit+search", func(b *testing.B) {
		for editCount := 0; b.Loop(); editCount++ {
			fixture.Files{}.Add(name, description, fmt.Sprint(editCount)).Write(b, root)
			searchCatalog(catalog)
		}
	})
}
