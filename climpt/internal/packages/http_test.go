package packages

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// servePrivateRepository serves smart HTTP on loopback to the user "me" with the password "secret".
func servePrivateRepository(t *testing.T, repository *testRepository) (url string) {
	t.Helper()
	gitPath, err := exec.LookPath("git")
	fixture.RequireNoError(t, err)
	backend := &cgi.Handler{
		Path:   gitPath,
		Args:   []string{"http-backend"},
		Env:    append([]string{"GIT_PROJECT_ROOT=" + filepath.Dir(repository.directory), "GIT_HTTP_EXPORT_ALL=1"}, repository.env...),
		Stderr: io.Discard,
	}
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if user, password, _ := request.BasicAuth(); user != "me" || password != "secret" {
			response.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			response.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(response, request)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/team"
}

func TestPrivateRepositoryUsesCredentialHelper(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "one"})
	project := createProject(t, nil)
	project.setGitConfiguration("[credential]\nhelper = \"!f() { echo username=me; echo password=secret; }; f\"\n")
	project.addPackage(AddRequest{URL: servePrivateRepository(t, repository)})
	repository.commitFiles(fixture.Files{"prompts/a.md": "two"})
	project.clearCache()

	project.installPackages(true)
	assertEqual(t, "restored text", project.readPackageFile("team", "prompts/a.md"), "one")
	project.updatePackages()
	assertEqual(t, "updated text", project.readPackageFile("team", "prompts/a.md"), "two")
	fixture.AssertNotContains(t, project.readFile(ManifestPath)+project.readFile(lockFilePath), "secret")
}

func TestPrivateRepositoryDoesNotPromptWithoutTerminal(t *testing.T) {
	url := servePrivateRepository(t, createRepository(t, fixture.Files{"prompts/a.md": "a"}))
	project := createProject(t, nil)
	project.Env = append(project.Env, "GIT_TERMINAL_PROMPT=1", "SSH_ASKPASS=echo")
	_, err := project.Add(t.Context(), AddRequest{URL: url})
	assertErrorContains(t, err, "terminal prompts disabled")
}

func TestServerWithoutShallowFetch(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	repository.runGit("update-server-info")
	server := httptest.NewServer(http.FileServer(http.Dir(repository.directory)))
	defer server.Close()
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: server.URL + "/.git", Name: "team"})
	assertEqual(t, "prompt text", project.readPackageFile("team", "prompts/a.md"), "a")
}

func TestTerminalReceivesProgress(t *testing.T) {
	project := createProject(t, nil)
	var terminal strings.Builder
	project.Terminal = &terminal
	project.addPackage(AddRequest{URL: createRepository(t, fixture.Files{"prompts/a.md": "a"}).url})
	fixture.AssertContains(t, terminal.String(), "100%")
}
