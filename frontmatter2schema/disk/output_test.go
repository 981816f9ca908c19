package disk_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func ExampleDir_CheckOutput() {
	directory, _ := os.MkdirTemp("", "")
	defer func() { _ = os.RemoveAll(directory) }()
	dir := disk.Dir(directory)
	fmt.Println(dir.WriteOutput("site/index.json", []byte("[]")))
	fmt.Println(dir.CheckOutput("site/index.json", []byte("[1]")))
	// Output:
	// <nil>
	// site/index.json: is out of date: generate it again
}

func TestWriteOrCheckOutput(t *testing.T) {
	check := disk.OutputOptions{CheckOnly: true}
	tests := []struct {
		name          string
		existing      string
		options       disk.OutputOptions
		expectedError string
	}{
		{"write", "old", disk.OutputOptions{}, ""},
		{"protected path", "old", disk.OutputOptions{ProtectedPaths: []string{"./out.md"}}, "in use"},
		{"file with frontmatter", "---\na: 1\n---\n", disk.OutputOptions{}, "has frontmatter"},
		{"file with TOML frontmatter", "+++\na = 1\n+++\n", disk.OutputOptions{}, "has frontmatter"},
		{"outside the root directory", "old", disk.OutputOptions{RootDirectory: t.TempDir()}, "outside"},
		{"check with BOM and CRLF", "\ufeffa\r\nb\r\n", check, ""},
		{"check with other white space", "a b", check, "white space only"},
		{"check with oversized file", strings.Repeat("a", 2<<20), check, "out of date"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := disk.Dir(t.TempDir())
			requireNoError(t, dir.WriteOutput("out.md", []byte(test.existing)))
			err := dir.WriteOrCheckOutput("out.md", []byte("a\nb"), test.options)
			if (err == nil) != (test.expectedError == "") || !strings.Contains(fmt.Sprint(err), test.expectedError) {
				t.Errorf("options %+v gave error %v, expected %q", test.options, err, test.expectedError)
			}
			expectedContent := test.existing
			if err == nil && !test.options.CheckOnly {
				expectedContent = "a\nb"
			}
			assertContent(t, dir.GetAbsolutePath("out.md"), expectedContent)
		})
	}
}
