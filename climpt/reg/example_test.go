package reg_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"testing/fstest"

	"github.com/climpt-go/climpt/climpt/reg"
)

func Example() {
	root, err := filepath.Abs("../testdata/project")
	if err != nil {
		log.Fatal(err)
	}
	generator, err := reg.New(root, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := generator.Generate(context.Background(), nil)
	if err != nil {
		log.Fatal(err) // each problem, as path:line:col: message
	}
	for _, command := range result.Commands() {
		fmt.Println(command.Usage, command.Options.Stdin)
	}
	fmt.Println(generator.Output) // the file that generator.Write(result) would write
	// Output:
	// climpt-code review patch true
	// .agent/climpt/registry.json
}

func ExampleNewFS() {
	fsys := fstest.MapFS{ // or an embed.FS
		"prompts/code/review/patch/f_default.md": {
			Data: []byte("---\nc1: code\nc2: review\nc3: patch\ndescription: Review a diff\n---\n{input_text}\n"),
		},
	}
	generator, err := reg.NewFS(fsys, nil)
	if err != nil {
		log.Fatal(err)
	}
	result, err := generator.Generate(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, command := range result.Commands() {
		fmt.Printf("%s: %s\n", command.Name, command.Description)
	}
	// Output: code review patch: Review a diff
}
