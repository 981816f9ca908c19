package repository

import (
	"regexp"
	"strings"
	"testing"
)

// The packages that rules forbid, as regular expressions over import paths.
const (
	schemaEngine = `^frontmatter2schema$|santhosh-tekuri/jsonschema`
	commandLine  = `(^|/)cli($|/)|spf13/(cobra|pflag)`
)

func TestImportRules(t *testing.T) {
	// Each package maps to its transitive imports, all without modulePrefix.
	listing := runCommand(t, findRepositoryRoot(t), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "work")
	importsByPackage := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(listing, modulePrefix, "")) {
		paths := strings.Fields(line)
		importsByPackage[paths[0]] = paths[1:]
	}
	for _, rule := range []struct{ name, packages, exceptions, forbidden string }{
		{"frontmatter2schema is the lowest module", `^frontmatter2schema`, "", `^(breakdown|climpt)|^net/http$`},
		{"its subpackages do not use the engine", `^frontmatter2schema/`, `/(cli|cmd)`, schemaEngine},
		{"template uses only frontmatter", `^breakdown/template$`, "", `^breakdown$|^frontmatter2schema/(disk|process)`},
		{"breakdown starts fast", `^breakdown`, "", schemaEngine + `|^climpt|spf13|goldmark|toml`},
		{"format is below the catalog", `^climpt/format$`, "", `^climpt$`},
		{"the catalog uses no generator or server", `^climpt$`, "", `^climpt/(reg|mcp|iterator)$|modelcontextprotocol|goldmark`},
		{"only reg uses the engine", `^climpt($|/(format|mcp|iterator|plugin))`, "", schemaEngine},
		{"libraries parse no flags", ``, `(^|/)(cli|cmd)($|/)`, commandLine},
		{"climpt-reg links only what it uses", `^climpt/cmd/climpt-reg$`, "", `cobra|modelcontextprotocol|goldmark`},
		{"programs link no test support", `/cmd/`, "", `^testing$|^plugin$`},
	} {
		t.Run(rule.name, func(t *testing.T) {
			isSelected := regexp.MustCompile(rule.packages).MatchString
			isException := regexp.MustCompile(rule.exceptions).MatchString
			isForbidden := regexp.MustCompile(rule.forbidden).MatchString
			checkedCount := 0
			for path, imports := range importsByPackage {
				if !isSelected(path) || rule.exceptions != "" && isException(path) {
					continue
				}
				checkedCount++
				for _, imported := range imports {
					if isForbidden(imported) {
						t.Errorf("%s imports %s", path, imported)
					}
				}
			}
			if checkedCount == 0 {
				t.Errorf("no package matches %q", rule.packages)
			}
		})
	}
}

func TestLibrariesDoNotAccessTheProcess(t *testing.T) {
	processAccess := regexp.MustCompile(`\b(os\.(Exit|Getenv|LookupEnv|Environ|Getwd|Stdin|Stdout|Args|UserHomeDir|UserCacheDir)|filepath\.Abs|fmt\.Print\w*|log\.(Fatal|Print)\w*)\b[^\]]`)
	exemptFile := regexp.MustCompile(`_test\.go$|/cmd/|^examples/|/fixture/|^frontmatter2schema/process/process\.go$`)
	forEachFile(t, ".go", func(name, content string) {
		if access := processAccess.FindString(content); access != "" && !exemptFile.MatchString(name) {
			t.Errorf("%s uses %s", name, access)
		}
	})
}
