package template_test

import (
	"fmt"
	"log"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func Example() {
	source := template.Source{
		Path: "review.prompt",
		Text: `{{role "system"}}Answer in {{language}}.
{{role "user"}}
{{#each rules}}
- {{this}}
{{/each}}`,
	}
	root, err := template.Parse(source, template.SyntaxHandlebars)
	if err != nil {
		log.Fatal(err)
	}
	program, err := template.Link(root, nil)
	if err != nil {
		log.Fatal(err)
	}
	variables, err := frontmatter.ParseJSON([]byte(`{"language": "English", "rules": ["No globals", "No panics"]}`))
	if err != nil {
		log.Fatal(err)
	}
	messages, err := program.Execute(template.Data{Variables: variables})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(template.FormatMessages(messages))

	_, err = program.Execute(template.Data{})
	fmt.Println(err)
	// Output:
	// [system]
	// Answer in English.
	//
	// [user]
	// - No globals
	// - No panics
	// review.prompt:1:28: variable "language" has no value: give it one, or declare it optional
}
