// Command pipeline is a build step that generates a project's registry, and adds
// a house rule of its own: a command needs a description that search can use.
//
//	go run examples/pipeline/main.go examples/library
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/climpt-go/climpt/climpt/reg"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: pipeline PROJECT")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, project string) error {
	root, err := filepath.Abs(project)
	if err != nil {
		return err
	}
	generator, err := reg.New(root, nil)
	if err != nil {
		return err
	}
	result, err := generator.Generate(ctx, &f2s.Options{Strict: true})
	if err != nil {
		return err // a f2s.Problems: each has a path, a line, a column and a message
	}
	for _, command := range result.Commands() {
		if command.Description == "" {
			return fmt.Errorf("%s: add a description", command.Path)
		}
		fmt.Println(command.Name)
	}
	return generator.Write(result)
}
