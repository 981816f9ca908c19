package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"breakdown": func() { os.Exit(Main(process.GetCurrent())) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return nil
	}})
}

func TestExitStatus(t *testing.T) {
	for expected, commandLines := range [][]string{
		0: {"version", "--help"},
		1: {"no such command", "--root=absent a b c"},
		2: {"one", "a b c d", "a b c --unknown", "a b c -e", "a b c -e -a=x", "a b c --uv-1=x", "a .. c", "a b c -a=x/y", "-c= a b", "a b c --strict=1"},
	} {
		for _, commandLine := range commandLines {
			t.Run(commandLine, func(t *testing.T) {
				var stdout strings.Builder
				status := Main(process.Process{Args: strings.Fields(commandLine), Stdout: &stdout, Stderr: io.Discard, Dir: t.TempDir()})
				if status != expected || status != 0 && stdout.Len() > 0 {
					t.Errorf("status %d with output %q, expected %d", status, &stdout, expected)
				}
			})
		}
	}
}

func TestSilentStdinIsReportedAndStillRead(t *testing.T) {
	pipeReader, pipeWriter := io.Pipe()
	// The input arrives only after the notice, so the read ends only if the notice is printed.
	reader := &noticeReader{reader: pipeReader, printNotice: func() {
		fmt.Fprint(pipeWriter, "late input")
		_ = pipeWriter.Close()
	}}
	content, err := io.ReadAll(reader)
	if string(content) != "late input" {
		t.Errorf("content = %q, error %v; expected the late input", content, err)
	}
}

func ExampleFormatTable() {
	fmt.Print(FormatTable("", []Row{{"翻訳", "Translate"}, {"review", "Review\na \x1b[2Jpatch"}, {"none", ""}}))
	// Output:
	// 翻訳    Translate
	// review  Review a \x1b[2Jpatch
	// none
}

func ExamplePrintJSON() {
	_ = PrintJSON(os.Stdout, []string{"<語> \x1b\x7f\u009b\u202e."})
	// Output:
	// [
	//   "<語> \u001b\u007f\u009b\u202e."
	// ]
}

func TestJSONReportsInputThatIsNotUTF8(t *testing.T) {
	project := breakdown.OpenFS(fstest.MapFS{"prompts/a/b/c/f_default.md": {Data: []byte("{input_text}")}})
	for name, isStrict := range map[string]bool{"warning": false, "strict": true} {
		t.Run(name, func(t *testing.T) {
			var stderr strings.Builder
			p := process.Process{Stdin: strings.NewReader("caf\xe9"), Stdout: io.Discard, Stderr: &stderr}
			request := breakdown.Request{Name: breakdown.Name{Profile: "a", Action: "b", Target: "c"}, Strict: isStrict}
			status := p.ReportError(Render(p, project, breakdown.Args{Request: request, JSON: true}))
			if (status != 0) != isStrict || !strings.Contains(stderr.String(), "not valid UTF-8") {
				t.Errorf("status %d, stderr %q; expected a report of invalid UTF-8", status, &stderr)
			}
		})
	}
}
