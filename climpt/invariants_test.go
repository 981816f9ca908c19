package climpt_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// The words of generated projects are few, so that sources, agents and settings collide.
var (
	generatedAgents   = []string{climpt.DefaultAgent, "ops"}
	generatedProfiles = []string{"a", "é", "claude"}
	generatedActions  = []string{"run", "é"}
	generatedTargets  = []string{"x", "y"}
)

// generateTree writes random prompts, settings and links below root. Each prompt prints its own absolute path.
func generateTree(t *testing.T, random *rand.Rand, root string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	// Some directories have decomposed names, as macOS writes them.
	pickWord := func(words []string) string { return strings.ReplaceAll(pick(words...), "é", pick("é", "e\u0301")) }
	files := fixture.Files{".agent/ops/prompts/keep": ""}
	for range 12 {
		commandDirectory := path.Join(pickWord(generatedActions), pickWord(generatedTargets))
		promptDirectory := pick("moved", path.Join(".agent", pick(generatedAgents...), "prompts", pickWord(generatedProfiles)), ".agent/climpt/prompts/ops-a")
		filePath := path.Join(promptDirectory, commandDirectory, pick("f_default.md", "f_default.MD", "f_default.markdown", "notes.md"))
		if random.IntN(5) == 0 {
			filePath = ".claude/commands/" + pick(generatedTargets...) + ".md"
		}
		files[filePath] = pick("", "---\ndescription: d\n---\n", "---\nc1: other\nc2: words\n---\n") + filepath.Join(root, filePath) + "\n"
	}
	if random.IntN(2) == 0 {
		profile := breakdown.FormatProfile(pick(generatedAgents...), pick(generatedProfiles...))
		files[".agent/climpt/config/"+profile+pick("-app.yml", "-user.yml")] = "working_dir: .\napp_prompt: {base_dir: moved}"
	}
	files.Write(t, root)
	// It fails, and the tree has no link, if the profile's directory exists.
	_ = os.Symlink(filepath.Join(root, "moved"), filepath.Join(root, ".agent/climpt/prompts", pick(generatedProfiles...)))
}

// TestListedNamesAreThoseThatRender is a property test: every listed name renders the
// listed file, and every name that renders is listed.
func TestListedNamesAreThoseThatRender(t *testing.T) {
	renderCount := 0
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		root := fixture.CreateProject(t, fixture.Files{".agent/climpt/climpt.yml": "packages:\n  vendored: {path: vendored}\n"})
		home := fixture.CreateProject(t, nil)
		for _, directory := range []string{root, filepath.Join(root, "vendored"), home} {
			generateTree(t, random, directory)
		}
		catalog := climpt.Open(root, &climpt.Options{Home: home})
		for _, agent := range generatedAgents {
			t.Run(fmt.Sprintf("seed %d, agent %s", seed, agent), func(t *testing.T) { renderCount += compareListingWithRendering(t, catalog, agent) })
		}
	}
	if renderCount < 250 {
		t.Errorf("%d names rendered, expected the generator to produce at least 250", renderCount)
	}
}

func compareListingWithRendering(t *testing.T, catalog *climpt.Catalog, agent string) (renderCount int) {
	library, err := catalog.Library(t.Context(), agent)
	fixture.RequireNoError(t, err)
	names := library.ListNames()
	for _, profile := range generatedProfiles {
		for _, action := range generatedActions {
			for _, target := range generatedTargets {
				names = append(slices.Clip(names), breakdown.Name{Profile: profile, Action: action, Target: target})
			}
		}
	}
	for _, name := range names {
		result, err := catalog.Render(t.Context(), agent, breakdown.Request{Name: name})
		command := library.FindPrimary(name)
		if (command != nil) != (err == nil) {
			t.Errorf("%s: entry %v, but rendering gives %q and error %v", name, command, result.Text, err)
		}
		if command == nil || err != nil {
			continue
		}
		renderCount++
		listed, err := os.ReadFile(catalog.Project().Tree().GetAbsolutePath(command.Path))
		if err != nil || !strings.HasSuffix(string(listed), result.Text) {
			t.Errorf("%s: the listed file %s has %q (error %v), but rendering gives %q", name, command.Path, listed, err, result.Text)
		}
	}
	return renderCount
}
