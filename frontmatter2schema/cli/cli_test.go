package cli

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

var updateScripts = flag.Bool("update", false, "rewrite the expected files in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		programName: func() { os.Exit(Main(context.Background(), process.GetCurrent())) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *updateScripts,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

func ExampleMain() {
	status := Main(context.Background(), process.Process{
		Args:   []string{"--format=toml", "schema.json", "out", "docs"},
		Stdout: os.Stdout,
		Stderr: os.Stdout,
	})
	fmt.Println(status)
	// Output:
	// frontmatter2schema: unknown format "toml": use json, yaml, xml or markdown
	// Run 'frontmatter2schema --help' for usage.
	// 2
}
