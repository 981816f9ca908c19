package breakdown_test

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
)

func BenchmarkRender(b *testing.B) {
	for _, benchmark := range []struct{ name, prompt, input string }{
		{"small", "---\ntitle: x\nuv:\n  - n: A number\n---\n" + strings.Repeat("Some words. ", 250) + "{uv-n} {input_text}", "a diff"},
		{"100k-placeholders", strings.Repeat("語 {uv-n} ", 100_000), ""},
		{"100MB-input", "{uv-n} {input_text}", strings.Repeat("0123456789", 10_000_000)},
	} {
		project := breakdown.Open(files{promptPath: benchmark.prompt, appSettingsPath: "variables: {team: a}"}.createProject(b))
		b.Run(benchmark.name, func(b *testing.B) {
			for b.Loop() {
				_, err := project.Render(breakdown.Request{Name: testName, Vars: map[string]string{"n": "7"}, Input: strings.NewReader(benchmark.input)})
				requireNoError(b, err)
			}
		})
	}
}
