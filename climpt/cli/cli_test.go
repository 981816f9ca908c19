package cli_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/climpt-go/climpt/climpt/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare output with")

func TestMain(m *testing.M) {
	main := func() { os.Exit(cli.Main(context.Background(), process.GetCurrent())) }
	testscript.Main(m, map[string]func(){"climpt": main, "climpt-git": main, "climpt-reg": main, "climpt-mcp": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireUniqueNames: true, UpdateScripts: *update, Setup: func(env *testscript.Env) error {
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return nil
	}})
}

func ExampleMain() {
	root, _ := filepath.Abs("../testdata/project")
	cli.Main(context.Background(), process.Process{Program: "climpt", Args: []string{"list"}, Stdout: os.Stdout, Stderr: os.Stderr, Dir: root})
	// Output: code review patch  Review a pull request for bugs
}
