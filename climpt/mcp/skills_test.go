package mcp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func formatSkill(name string) string {
	return "---\nname: " + name + "\ndescription: The " + name + " skill\nlicense: MIT\n---\nFollow the references.\n"
}

// pdfFiles are the files of the skill "pdf" that must be served, by URI path.
var pdfFiles = map[string]string{
	"SKILL.md":                  formatSkill("pdf"),
	"assets/logo.png":           "\x89PNG\x00\xff",
	"empty.txt":                 "",
	"references/a%20b%23.md":    "\ufeffLines\r\nas saved\r\n",
	"references/%E8%A1%A8.json": "{}",
}

func createSkillProject(t *testing.T) string {
	t.Helper()
	const directory = ".agents/skills/pdf/"
	files := fixture.Files{
		directory + ".env":                     "TOPSECRET",
		directory + ".private/notes.md":        "TOPSECRET",
		".agents/skills/secret.md":             "TOPSECRET",
		".agents/skills/office/xlsx/SKILL.md":  formatSkill("xlsx"),
		".claude/skills/misnamed/SKILL.md":     formatSkill("other"),
		".claude/skills/misnamed/reference.md": "Reference.",
		"private/notes.md":                     "TOPSECRET",
	}
	unescape := strings.NewReplacer("%20", " ", "%23", "#", "%E8%A1%A8", "表")
	for uriPath, content := range pdfFiles {
		files[directory+unescape.Replace(uriPath)] = content
	}
	root := fixture.CreateProject(t, files)
	links := map[string]string{"outside.md": "../secret.md", "hidden.md": ".private/notes.md", "outside": "../../../private", "hidden": ".private", "dangling": "absent"}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(root, directory, name)); err != nil {
			t.Logf("testing without the link %s: %v", name, err)
		}
	}
	return root
}

// skillResponse has the results of skills/list and skills/get.
type skillResponse struct {
	Result struct {
		Skills     []skillEntryJSON
		Skill      skillEntryJSON
		NextCursor string
		ResultType string
		CacheScope string
		TTLMs      *int
	}
	Error struct {
		Code    int
		Message string
	}
}

type skillEntryJSON struct {
	URI         string
	Frontmatter json.RawMessage
	Resources   []skillResource
}

func callSkillMethod(t *testing.T, address, method, params string) skillResponse {
	t.Helper()
	result := postMessage(t, address, nil, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params))
	var response skillResponse
	fixture.RequireNoError(t, json.Unmarshal([]byte(result.body), &response))
	isCacheable := response.Result.ResultType == "complete" && response.Result.CacheScope == "private" && response.Result.TTLMs != nil
	if response.Error.Code == 0 && !isCacheable {
		t.Errorf("%s = %s, expected resultType, cacheScope and ttlMs", method, result.body)
	}
	return response
}

func listResourceURIs(t *testing.T, client *testClient) []string {
	t.Helper()
	var uris []string
	for resource, err := range client.Resources(t.Context(), nil) {
		fixture.RequireNoError(t, err)
		uris = append(uris, resource.URI)
	}
	return uris
}

func TestSkillsCapability(t *testing.T) {
	server := newTestServer(t.TempDir())
	clients := map[string]*testClient{"stdio": connectStdio(t, server), "HTTP": connectHTTP(t, startHTTPServer(t, server, nil), "2025-06-18")}
	for name, client := range clients {
		capabilities := client.InitializeResult().Capabilities
		if capabilities.Resources == nil || capabilities.Extensions[skillsExtensionID] == nil {
			t.Errorf("capabilities over %s = %+v, expected resources and %s", name, capabilities, skillsExtensionID)
		}
	}
}

func TestSkillEntryMatchesItsResources(t *testing.T) {
	address := startHTTPServer(t, newTestServer(createSkillProject(t)), nil)
	client := connectHTTP(t, address, "")
	entry := callSkillMethod(t, address, "skills/get", `{"uri":"skill://pdf/SKILL.md"}`).Result.Skill
	if expected := `{"name":"pdf","description":"The pdf skill","license":"MIT"}`; string(entry.Frontmatter) != expected {
		t.Errorf("frontmatter = %s, expected %s", entry.Frontmatter, expected)
	}
	if len(entry.Resources) != len(pdfFiles) {
		t.Errorf("resources = %v, expected %d", entry.Resources, len(pdfFiles))
	}
	for uriPath, content := range pdfFiles {
		t.Run(uriPath, func(t *testing.T) {
			expected := skillResource{URI: "skill://pdf/" + uriPath, Digest: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))), Size: len(content)}
			if !slices.Contains(entry.Resources, expected) {
				t.Errorf("resources = %v, expected %v among them", entry.Resources, expected)
			}
			result, err := client.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: expected.URI})
			fixture.RequireNoError(t, err)
			contents := result.Contents[0]
			if actual := contents.Text + string(contents.Blob); actual != content {
				t.Errorf("resources/read = %q, expected %q", actual, content)
			}
			if strings.HasSuffix(uriPath, ".md") && (contents.MIMEType != "text/markdown" || contents.Blob != nil) {
				t.Errorf("resources/read = %+v, expected text of type text/markdown", contents)
			}
		})
	}
}

func TestReadResourceStaysInsideTheSkill(t *testing.T) {
	root := createSkillProject(t)
	client := connectHTTP(t, startHTTPServer(t, newTestServer(root), nil), "")
	for _, uri := range []string{
		"skill://pdf/../secret.md", "skill://pdf/%2e%2e/secret.md", "skill://pdf/..%2Fsecret.md", `skill://pdf/..%5Csecret.md`,
		"skill://pdf/references/../../secret.md", "skill://../secret.md", "skill://pdf/" + filepath.ToSlash(root) + "/private/notes.md",
		"skill://pdf/.env", "skill://pdf/.private/notes.md", "skill://pdf/outside.md", "skill://pdf/hidden.md",
		"skill://pdf/outside/notes.md", "skill://pdf/hidden/notes.md", "skill://pdf/references", "skill://pdf/", "skill://absent/SKILL.md",
	} {
		t.Run(strings.ReplaceAll(uri, filepath.ToSlash(root), "ROOT"), func(t *testing.T) {
			result, err := client.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
			if err == nil {
				t.Fatalf("resources/read = %+v, expected an error", result.Contents[0])
			}
			fixture.AssertContains(t, err.Error(), "not found")
		})
	}
}

func TestSkillAndResourceLists(t *testing.T) {
	address := startHTTPServer(t, newTestServer(createSkillProject(t)), nil)
	var skillURIs []string
	for _, entry := range callSkillMethod(t, address, "skills/list", "null").Result.Skills {
		skillURIs = append(skillURIs, entry.URI)
	}
	if expected := []string{"skill://office/xlsx/SKILL.md", "skill://pdf/SKILL.md"}; !slices.Equal(skillURIs, expected) {
		t.Errorf("skills = %q, expected %q", skillURIs, expected)
	}

	expected := []string{"skill://misnamed/SKILL.md", "skill://misnamed/reference.md", "skill://office/xlsx/SKILL.md"}
	for uriPath := range pdfFiles {
		expected = append(expected, "skill://pdf/"+uriPath)
	}
	slices.Sort(expected)
	uris := listResourceURIs(t, connectHTTP(t, address, ""))
	slices.Sort(uris)
	if !slices.Equal(uris, expected) {
		t.Errorf("resources = %q, expected %q", uris, expected)
	}
}

func TestGetSkillErrors(t *testing.T) {
	files := fixture.Files{
		".agents/skills/misnamed/SKILL.md":    formatSkill("other"),
		".agents/skills/undescribed/SKILL.md": "---\nname: undescribed\n---\nText.",
		".agents/skills/recovered/SKILL.md":   "---\nname: recovered\ndescription: Use: it\n---\nText.",
		".agents/skills/many/SKILL.md":        formatSkill("many"),
		".agents/skills/large/SKILL.md":       formatSkill("large"),
		".agents/skills/large/data.txt":       strings.Repeat("x", maxSkillSize),
	}
	for index := range maxSkillFileCount {
		files[fmt.Sprintf(".agents/skills/many/%d.txt", index)] = "x"
	}
	address := startHTTPServer(t, newTestServer(fixture.CreateProject(t, files)), nil)
	tests := []struct{ name, params, expected string }{
		{"no params", `null`, "uri is required"},
		{"unknown skill", `{"uri":"skill://absent/SKILL.md"}`, "unknown skill"},
		{"directory", `{"uri":"skill://many"}`, "unknown skill"},
		{"name differs from the directory", `{"uri":"skill://misnamed/SKILL.md"}`, `directory name "misnamed"`},
		{"no description", `{"uri":"skill://undescribed/SKILL.md"}`, "description must be"},
		{"invalid YAML", `{"uri":"skill://recovered/SKILL.md"}`, "invalid frontmatter"},
		{"too many files", `{"uri":"skill://many/SKILL.md"}`, "513 files"},
		{"too large", `{"uri":"skill://large/SKILL.md"}`, "16 MiB"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			response := callSkillMethod(t, address, "skills/get", test.params)
			if response.Error.Code != -32602 {
				t.Errorf("skills/get %s has error code %d, expected -32602", test.params, response.Error.Code)
			}
			fixture.AssertContains(t, response.Error.Message, test.expected)
		})
	}
}

func TestNestedSkill(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{
		".agents/skills/outer/SKILL.md":       formatSkill("outer"),
		".agents/skills/outer/inner/SKILL.md": formatSkill("inner"),
	})
	address := startHTTPServer(t, newTestServer(root), nil)
	uris := listResourceURIs(t, connectHTTP(t, address, ""))
	if expected := []string{"skill://outer/SKILL.md", "skill://outer/inner/SKILL.md"}; !slices.Equal(uris, expected) {
		t.Errorf("resources = %q, expected %q", uris, expected)
	}
	entry := callSkillMethod(t, address, "skills/get", `{"uri":"skill://outer/SKILL.md"}`).Result.Skill
	if len(entry.Resources) != 2 {
		t.Errorf("resources of the outer skill = %v, expected both files", entry.Resources)
	}
}

func TestSkillPagination(t *testing.T) {
	const skillCount = skillPageSize + 1
	files := fixture.Files{}
	for index := range skillCount {
		name := fmt.Sprint("s", index)
		files[".agents/skills/"+name+"/SKILL.md"] = formatSkill(name)
	}
	server := newTestServer(fixture.CreateProject(t, files))
	address := startHTTPServer(t, server, nil)
	firstPage := callSkillMethod(t, address, "skills/list", `{}`).Result
	secondPage := callSkillMethod(t, address, "skills/list", fmt.Sprintf(`{"cursor":%q}`, firstPage.NextCursor)).Result
	if len(firstPage.Skills) != skillPageSize || len(secondPage.Skills) != 1 || secondPage.NextCursor != "" {
		t.Errorf("pages have %d and %d skills, expected %d and a final 1", len(firstPage.Skills), len(secondPage.Skills), skillPageSize)
	}
	fixture.AssertContains(t, callSkillMethod(t, address, "skills/list", `{"cursor":"?"}`).Error.Message, "invalid cursor")

	host := newHostServer(nil)
	server.Register(host)
	if uris := listResourceURIs(t, connectHost(t, host)); len(uris) != skillCount+1 || uris[0] != "host://status" {
		t.Errorf("resources = %q, expected the host's and %d more", uris, skillCount)
	}
}

func TestExecuteNamesSkillResources(t *testing.T) {
	root := createSkillProject(t)
	server := newTestServer(root)
	const arguments = `{"c1":"skill","c2":"run","c3":"pdf"}`
	connectStdio(t, server).assertToolSucceeds(t, "execute", arguments, filepath.Join(root, ".agents/skills/pdf"), "\nskill://pdf/assets/logo.png")

	text, _ := connectHTTP(t, startHTTPServer(t, server, nil), "").callTool(t, "execute", arguments)
	fixture.AssertContains(t, text, "Base directory for this skill: skill://pdf\n", "\nskill://pdf/references/a%20b%23.md")
	fixture.AssertNotContains(t, text, root, ".env")
}
