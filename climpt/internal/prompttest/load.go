package prompttest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Directory is where a project keeps its test files.
const Directory = ".agent/climpt/tests"

const maxTestFileSize = 256 << 10

// loadTests parses the test files at or below paths. Finding no test is an error.
func loadTests(rootDirectory string, paths []string) ([]testCase, frontmatter.Diagnostics) {
	filePaths, diagnostics := findTestFiles(rootDirectory, paths)
	var tests []testCase
	diagnosticsByFile := make([]frontmatter.Diagnostics, len(filePaths))
	for index, filePath := range filePaths {
		fileTests, fileErrors := loadTestFile(rootDirectory, filePath)
		tests = append(tests, fileTests...)
		for _, err := range fileErrors {
			diagnosticsByFile[index] = append(diagnosticsByFile[index], frontmatter.ConvertError(formatPath(rootDirectory, filePath), err))
		}
	}
	// A YAML file that a test uses, such as that of --vars, is not an invalid test file.
	isUsedByTest := map[string]bool{}
	for _, test := range tests {
		isUsedByTest[test.snapshotPath] = true
		for _, path := range test.listInputPaths() {
			isUsedByTest[path] = true
		}
	}
	for index, filePath := range filePaths {
		if !isUsedByTest[filePath] {
			diagnostics = append(diagnostics, diagnosticsByFile[index]...)
		}
	}
	if len(tests) == 0 && diagnostics.Err() == nil {
		location := Directory
		if len(paths) > 0 {
			location = formatPath(rootDirectory, paths[0])
		}
		diagnostics = append(diagnostics, frontmatter.NewDiagnostic(location, frontmatter.Pos{}, "no tests: expected a .yml file with a list of tests"))
	}
	return tests, diagnostics
}

// findTestFiles returns the absolute paths of the test files, each once.
func findTestFiles(rootDirectory string, paths []string) ([]string, frontmatter.Diagnostics) {
	if len(paths) == 0 {
		return walkTestDirectory(rootDirectory, filepath.Join(rootDirectory, Directory))
	}
	var filePaths []string
	var diagnostics frontmatter.Diagnostics
	isListed := map[string]bool{}
	for _, path := range paths {
		foundPaths := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			var walkDiagnostics frontmatter.Diagnostics
			foundPaths, walkDiagnostics = walkTestDirectory(rootDirectory, path)
			diagnostics = append(diagnostics, walkDiagnostics...)
		}
		for _, foundPath := range foundPaths {
			if !isListed[foundPath] {
				isListed[foundPath] = true
				filePaths = append(filePaths, foundPath)
			}
		}
	}
	return filePaths, diagnostics
}

func walkTestDirectory(rootDirectory, directory string) ([]string, frontmatter.Diagnostics) {
	if _, err := disk.ResolveInside(rootDirectory, directory); err != nil {
		return nil, frontmatter.Diagnostics{frontmatter.ConvertError(formatPath(rootDirectory, directory), err)}
	}
	entries, diagnostics := disk.Walk(disk.Dir(rootDirectory), formatPath(rootDirectory, directory), nil)
	var filePaths []string
	for _, entry := range entries {
		if extension := strings.ToLower(filepath.Ext(entry.Path)); extension == ".yml" || extension == ".yaml" {
			filePaths = append(filePaths, filepath.Join(rootDirectory, entry.Path))
		}
	}
	return filePaths, diagnostics
}

func loadTestFile(rootDirectory, filePath string) ([]testCase, []error) {
	// An error message quotes the file, so a link must not lead out of the project.
	resolvedPath, err := disk.ResolveInside(rootDirectory, filePath)
	if err != nil {
		return nil, []error{err}
	}
	content, err := disk.ReadFile(disk.Dir(filepath.Dir(resolvedPath)), filepath.Base(resolvedPath), maxTestFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, []error{errors.New("no such test file or directory")}
	}
	if err != nil {
		return nil, []error{err}
	}
	return parseTestFile(filePath, content)
}

// formatPath returns an absolute path as reports show it: from the project root, with slashes.
func formatPath(rootDirectory, path string) string {
	return disk.Dir(rootDirectory).GetRelativePath(path)
}
