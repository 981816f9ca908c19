package breakdown_test

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/climpt-go/climpt/breakdown"
)

func Example() {
	library := fstest.MapFS{ // or an embed.FS; breakdown.Open takes a directory
		"prompts/code/review/patch/f_default.md": {Data: []byte("---\ndefaults: {lang: Go}\n---\nReview this {uv-lang} for {uv-focus}:\n{input_text}")},
	}
	result, err := breakdown.OpenFS(library).Render(breakdown.Request{
		Name:  breakdown.Name{Profile: "code", Action: "review", Target: "patch"},
		Vars:  map[string]string{"focus": "races"},
		Input: strings.NewReader("go f()"),
	})
	if err != nil {
		panic(err)
	}
	fmt.Print(result.Text)
	// Output:
	// Review this Go for races:
	// go f()
}

func ExampleProject_Render_messages() {
	const prompt = `---
template: handlebars
input:
  schema:
    rules(array): string
---
{{role "system"}}Follow these rules:{{#each rules}} {{this}}.{{/each}}
{{~role "user"}}{{input_text}}`
	library := fstest.MapFS{"prompts/code/review/patch/f_default.md": {Data: []byte(prompt)}}
	result, err := breakdown.OpenFS(library).Render(breakdown.Request{
		Name:   breakdown.Name{Profile: "code", Action: "review", Target: "patch"},
		Values: map[string]any{"rules": []string{"No globals", "No panics"}},
		Input:  strings.NewReader("var x = 1"),
	})
	if err != nil {
		panic(err)
	}
	for _, message := range result.Messages {
		fmt.Printf("%s: %s\n", message.Role, message.Text())
	}
	// Output:
	// system: Follow these rules: No globals. No panics.
	// user: var x = 1
}
