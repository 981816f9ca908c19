package cli

import (
	"fmt"
	"io"
	"io/fs"
	"time"
	"unicode/utf8"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// stdinNoticeDelay is how long a silent stdin is awaited before the user is told.
const stdinNoticeDelay = 2 * time.Second

// Render renders args.Request with the process's working directory, stdin and
// environment, and prints the prompt and its warnings.
func Render(p process.Process, project *breakdown.Project, args breakdown.Args) error {
	request := args.Request
	request.Dir = p.Dir
	request.Log.File = p.Getenv("CLIMPT_LOG")
	request.Input = selectInput(p)
	result, err := project.Render(request)
	p.PrintWarnings(result.Warnings)
	if err != nil {
		return err
	}
	if !args.JSON {
		_, err = io.WriteString(p.Stdout, result.Text)
		return err
	}
	if !utf8.ValidString(result.Text) {
		const message = "the input or a value is not valid UTF-8, so --json replaces those bytes with U+FFFD: convert it to UTF-8"
		if request.Strict {
			return breakdown.NewError(breakdown.ErrStrict, message)
		}
		p.PrintWarnings([]string{message})
	}
	return PrintMessages(p.Stdout, result)
}

// selectInput returns the process's stdin, or nil if it cannot have input.
func selectInput(p process.Process) io.Reader {
	if p.Getenv("BREAKDOWN_SKIP_STDIN") == "true" {
		return nil
	}
	file, isFile := p.Stdin.(fs.File)
	if !isFile {
		return p.Stdin
	}
	info, err := file.Stat()
	// A character device is a terminal or the null device.
	if err != nil || info.Mode()&fs.ModeCharDevice != 0 {
		return nil
	}
	if info.Mode().IsRegular() {
		return file
	}
	return &noticeReader{reader: file, delay: stdinNoticeDelay, printNotice: func() {
		fmt.Fprintf(p.Stderr, "%s: waiting for input on stdin; add </dev/null if there is none\n", p.Program)
	}}
}

// noticeReader calls printNotice if its first read takes longer than delay. A caller may
// leave a pipe open by accident, and the command would seem to hang.
type noticeReader struct {
	reader      io.Reader
	delay       time.Duration
	printNotice func()
	hasRead     bool
}

func (r *noticeReader) Read(buffer []byte) (int, error) {
	if !r.hasRead {
		r.hasRead = true
		timer := time.AfterFunc(r.delay, r.printNotice)
		defer timer.Stop()
	}
	return r.reader.Read(buffer)
}
