package climpt_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
)

func Example() {
	root, _ := filepath.Abs("testdata/project")
	catalog := climpt.Open(root, nil)
	library, err := catalog.Library(context.Background(), climpt.DefaultAgent)
	if err != nil {
		panic(err)
	}
	best := library.Search("look over my PR", 1)[0]
	result, err := catalog.Render(context.Background(), library.Agent, breakdown.Request{Name: best.Name, Input: strings.NewReader("+ x = 1")})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s\n%s", best.Name, result.Text)
	// Output:
	// code review patch
	// Find the bugs in: + x = 1
}

func ExampleOpenFS() {
	prompts := fstest.MapFS{ // or an embed.FS
		"prompts/code/review/patch/f_default.md": {Data: []byte("---\ndescription: Review a diff\n---\n{input_text}")},
		"prompts/docs/draft/memo/f_default.md":   {Data: []byte("# Memo\n\nWrite a short memo.")},
	}
	library, err := climpt.OpenFS(prompts, nil).Library(context.Background(), climpt.DefaultAgent)
	if err != nil {
		panic(err)
	}
	for _, command := range library.ListCommands() {
		fmt.Printf("%s: %s\n", command.Name, command.Description)
	}
	// Output:
	// code review patch: Review a diff
	// docs draft memo: Write a short memo.
}
