package export_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/export"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// BenchmarkExport exports 57 Claude Code commands of 5 KB to three targets.
func BenchmarkExport(b *testing.B) {
	files := fixture.Files{}
	body := strings.Repeat("Read the diff, and report each fault with its line.\n", 100) + "$ARGUMENTS\n"
	for index := range 57 {
		files[fmt.Sprintf(".claude/commands/review-%d.md", index)] = "---\ndescription: Review a diff\n---\n" + body
	}
	exportProject := func(b *testing.B, root string) {
		plan, err := export.CreatePlan(climpt.Open(root, nil), export.Options{Targets: format.ListTargets()[3:]})
		fixture.RequireNoError(b, err)
		fixture.RequireNoError(b, plan.Apply(false))
	}
	b.Run("first export", func(b *testing.B) {
		for b.Loop() {
			b.StopTimer()
			root := fixture.CreateProject(b, files)
			b.StartTimer()
			exportProject(b, root)
		}
	})
	b.Run("up to date", func(b *testing.B) {
		root := fixture.CreateProject(b, files)
		exportProject(b, root)
		for b.Loop() {
			exportProject(b, root)
		}
	})
}
