package climpt_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// waitForStableTimestamps waits until a cache trusts the timestamps of what has been written.
func waitForStableTimestamps() { time.Sleep(60 * time.Millisecond) }

// formatLibrary returns everything that a caller can observe of a library.
func formatLibrary(library *climpt.Library, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var text strings.Builder
	for _, command := range library.ListCommands() {
		encoded, err := json.Marshal(command)
		fmt.Fprintln(&text, string(encoded), err)
	}
	for _, query := range []string{"alpha bravo", "charlie delat", "echo run b"} {
		for _, match := range library.Search(query, 100) {
			fmt.Fprintf(&text, "%s: %s %v\n", query, match.Name, match.Score)
		}
	}
	return text.String() + library.Problems.Error()
}

// fileMutator applies random changes to a project, its home directory and a directory outside both.
type fileMutator struct {
	random       *rand.Rand
	base         string
	root, home   string
	createsLinks bool // One link makes a profile use only whole listings.
}

func newFileMutator(t *testing.T, seed uint64) *fileMutator {
	base := t.TempDir()
	m := &fileMutator{random: rand.New(rand.NewPCG(seed, 0)), base: base, root: filepath.Join(base, "project"), home: filepath.Join(base, "home")}
	m.createsLinks = seed%2 == 1 && runtime.GOOS != "windows"
	for range 40 {
		m.writeFile()
	}
	return m
}

func (m *fileMutator) chooseOne(choices ...string) string {
	return choices[m.random.IntN(len(choices))]
}

func (m *fileMutator) generateWord() string {
	return m.chooseOne("alpha", "bravo", "charlie", "delta", "echo")
}

// generateFile returns the path of a file of any role in any source, and content for it.
func (m *fileMutator) generateFile() (path, content string) {
	tree := m.chooseOne(m.root, m.root, m.root, m.home, filepath.Join(m.root, "vendored"))
	profile := m.chooseOne("a", "b")
	target := m.chooseOne("x", "y")
	content = fmt.Sprintf("---\ndescription: %s\nexamples: [%s]\n---\n%s", m.generateWord(), m.generateWord(), m.generateWord())
	switch m.random.IntN(16) {
	case 0:
		path = m.chooseOne(".claude/commands/", ".claude/commands/b/") + target + ".md"
	case 1:
		path = m.chooseOne(".agents/skills/", ".claude/skills/") + target + "/SKILL.md"
	case 2:
		path = ".agent/climpt/prompts/" + m.chooseOne("", "a/", "a/b/x/", "new/deep/") + target + ".prompt"
	case 3:
		path = ".agent/climpt/parts/part.md"
		content = "{uv-" + m.generateWord() + "}"
	case 4:
		path = ".agent/climpt/config/" + profile + "-app.yml"
		content = m.chooseOne("", "app_prompt: {base_dir: prompts/a}", "variables: {alpha: 1}", "variables: {bravo: 1}", "[")
	case 5:
		path = registryPath
		const format = `{"tools":{"commands":[{"c1":"a","c2":"b","c3":%q,"description":%q,%q:1}]}}`
		content = m.chooseOne("{", fmt.Sprintf(format, target, m.generateWord(), m.chooseOne("usage", "extra")), fmt.Sprintf(format, "x", "echo", "usage"))
	case 6:
		path = ".agent/climpt/climpt.yml"
		content = m.chooseOne("", "formats: [skill]", "packages: {vendored: {path: vendored}}", "packages: {vendored: {path: vendored}}")
	default:
		path = ".agent/climpt/prompts/" + profile + "/b/" + target + "/" + m.chooseOne("f_default.md", "f_default.md", "f_other.md")
		content = m.chooseOne(content, content, content+" {include:/parts/part.md}", "{uv-alpha} "+m.generateWord(), "---\na: [\nb\n---\n")
	}
	return filepath.Join(tree, path), content
}

// writeFile, like the other changes, may fail because of an earlier one, and is then no change.
func (m *fileMutator) writeFile() string {
	path, content := m.generateFile()
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if m.random.IntN(2) == 0 {
		_ = os.WriteFile(path+".tmp", []byte(content), 0o644)
		_ = os.Rename(path+".tmp", path)
	} else {
		_ = os.WriteFile(path, []byte(content), 0o644)
	}
	return fmt.Sprintf("write %s: %q", path, content)
}

// choosePath returns a file, or a directory above it.
func (m *fileMutator) choosePath() string {
	path, _ := m.generateFile()
	for m.random.IntN(3) == 0 && filepath.Dir(filepath.Dir(path)) != m.base {
		path = filepath.Dir(path)
	}
	return path
}

// applyChange makes one random change, and describes it.
func (m *fileMutator) applyChange() string {
	path := m.choosePath()
	switch m.random.IntN(10) {
	case 0:
		_ = os.RemoveAll(path)
		return "remove " + path
	case 1:
		newPath := filepath.Join(filepath.Dir(path), filepath.Base(m.choosePath()))
		_ = os.Rename(path, newPath)
		return "rename " + path + " to " + newPath
	case 2:
		newPath := filepath.Join(m.base, fmt.Sprint("outside", m.random.Uint32()))
		if os.Rename(path, newPath) == nil && m.createsLinks {
			_ = os.Symlink(newPath, path)
		}
		return "move, and perhaps link, " + path + " to " + newPath
	case 3:
		info, statErr := os.Stat(path)
		content, readErr := os.ReadFile(path)
		if runtime.GOOS != "windows" && statErr == nil && readErr == nil {
			_ = os.WriteFile(path, []byte(strings.NewReplacer("alpha", "bravo", "bravo", "delta", "delta", "alpha").Replace(string(content))), 0o644)
			_ = os.Chtimes(path, info.ModTime(), info.ModTime())
		}
		return "edit with the same size and modification time " + path
	}
	return m.writeFile()
}

func (m *fileMutator) openCatalog(cacheDirectory string) *climpt.Catalog {
	return climpt.Open(m.root, &climpt.Options{Home: m.home, CacheDirectory: cacheDirectory})
}

func TestCachedLibraryEqualsUncachedLibrary(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newFileMutator(t, seed)
			cacheDirectory := t.TempDir()
			longLived := m.openCatalog("")
			for step := range 40 {
				var changes []string
				for range 1 + m.random.IntN(3) {
					changes = append(changes, m.applyChange())
				}
				if m.random.IntN(4) > 0 {
					waitForStableTimestamps()
				}
				for _, pattern := range []breakdown.Name{{}, {Profile: "a"}, {Profile: "a", Action: "b", Target: "x"}} {
					expected := formatLibrary(m.openCatalog("").Select(t.Context(), "", pattern))
					for name, catalog := range map[string]*climpt.Catalog{"long-lived": longLived, "cached": m.openCatalog(cacheDirectory)} {
						if actual := formatLibrary(catalog.Select(t.Context(), "", pattern)); actual != expected {
							t.Fatalf("step %d, %q, pattern %q: the %s catalog has\n%s\nexpected\n%s", step, changes, pattern, name, actual, expected)
						}
					}
				}
			}
		})
	}
}

// startWatching returns when the catalog has had time to start following its files.
func startWatching(tb testing.TB, catalog *climpt.Catalog) {
	ctx, cancel := context.WithCancel(tb.Context())
	stopped := catalog.Watch(ctx)
	tb.Cleanup(func() {
		cancel()
		<-stopped
	})
	time.Sleep(1200 * time.Millisecond)
}

func TestWatchedLibraryConvergesToUncachedLibrary(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newFileMutator(t, seed)
			catalog := m.openCatalog(t.TempDir())
			startWatching(t, catalog)
			for step := range 25 {
				changes := []string{m.applyChange(), m.applyChange()}
				expected := formatLibrary(m.openCatalog("").Library(t.Context(), ""))
				fixture.WaitUntil(t, fmt.Sprintf("step %d, %q, to give\n%s", step, changes, expected), func() bool {
					return formatLibrary(catalog.Library(t.Context(), "")) == expected
				})
			}
		})
	}
}

func TestLibraryConvergesAfterConcurrentChanges(t *testing.T) {
	t.Parallel()
	m := newFileMutator(t, 2)
	catalog := m.openCatalog("")
	for step := range 20 {
		var writer sync.WaitGroup
		writer.Go(func() {
			for range 10 {
				m.applyChange()
			}
		})
		for range 3 {
			_, _ = catalog.Library(t.Context(), "") // It may see any intermediate state.
		}
		writer.Wait()
		expected := formatLibrary(m.openCatalog("").Library(t.Context(), ""))
		if actual := formatLibrary(catalog.Library(t.Context(), "")); actual != expected {
			t.Fatalf("step %d: the catalog has\n%s\nexpected\n%s", step, actual, expected)
		}
		waitForStableTimestamps()
	}
}

func TestWatchNotifiesOnChange(t *testing.T) {
	t.Parallel()
	root := fixture.CreateProject(t, fixture.Files{}.Add("a b c", "one", ""))
	catalog := climpt.Open(root, nil)
	notifications := make(chan string, 100)
	catalog.Subscribe(func(library *climpt.Library) { notifications <- formatEntries(library) })
	startWatching(t, catalog)
	for _, step := range []struct {
		applyChange func()
		expected    string
	}{
		{func() {}, "a b c: one\n"},
		{func() { fixture.Files{}.Add("a b c", "two", "").Write(t, root) }, "a b c: two\n"},
		{func() { fixture.Files{}.Add("x y z", "new", "").Write(t, root) }, "a b c: two\nx y z: new\n"},
		{func() { fixture.RequireNoError(t, os.RemoveAll(root+"/.agent/climpt/prompts/a")) }, "x y z: new\n"},
		{func() { fixture.RequireNoError(t, os.Rename(root+"/.agent", root+"/moved")) }, ""},
		{func() {
			fixture.Files{registryPath: `{"tools":{"commands":[{"c1":"r","c2":"e","c3":"g"}]}}`}.Write(t, root)
		}, "r e g: \n"},
	} {
		step.applyChange()
		fixture.WaitUntil(t, fmt.Sprintf("a notification of %q", step.expected), func() bool {
			return len(notifications) > 0 && <-notifications == step.expected
		})
	}
}

func TestLoadParsesOnlyChangedCommands(t *testing.T) {
	t.Parallel()
	const partPath = ".agent/climpt/parts/part.md"
	files := fixture.Files{partPath: "Part.", ".claude/commands/x.md": "X."}.Add("a b includer", "text", "{include:/parts/part.md}")
	for index := range 20 {
		files.Add(fmt.Sprint("a b n", index), "text", "")
	}
	root := fixture.CreateProject(t, files)
	cacheDirectory := t.TempDir()
	for _, step := range []struct {
		name     string
		files    fixture.Files
		expected int
	}{
		{"empty cache", nil, 22},
		{"no change", nil, 0},
		{"edit", fixture.Files{}.Add("a b n1", "edited", ""), 1},
		{"new command", fixture.Files{}.Add("a new c", "text", ""), 1},
		{"unrelated file", fixture.Files{".agent/climpt/prompts/a/b/n1/notes.txt": "", ".claude/commands/notes.txt": ""}, 0},
		{"include", fixture.Files{partPath: "{uv-new}"}, 1},
		{"registry entry", fixture.Files{registryPath: `{"tools":{"commands":[{"c1":"a","c2":"b","c3":"n2","extra":1}]}}`}, 1},
		{"no change after edits", nil, 0},
	} {
		step.files.Write(t, root)
		waitForStableTimestamps()
		parseCount := 0
		countParse := func(done, total int) {
			if done < total {
				parseCount++
			}
		}
		_, err := climpt.Open(root, &climpt.Options{CacheDirectory: cacheDirectory, Progress: countParse}).Library(t.Context(), "")
		fixture.RequireNoError(t, err)
		if parseCount != step.expected {
			t.Errorf("%s: parsed %d commands, expected %d", step.name, parseCount, step.expected)
		}
	}
}

// Moving a directory out of the project and linking to it keeps the fingerprints of its files.
func TestCacheDetectsDirectoryReplacedWithLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("creating a link needs a privilege")
	}
	t.Parallel()
	for _, directory := range []string{".agent/climpt/parts", ".claude/commands/git", ".claude"} {
		t.Run(directory, func(t *testing.T) {
			files := fixture.Files{".agent/climpt/parts/part.md": "Part.", ".claude/commands/git/commit.md": "Commit."}
			root := fixture.CreateProject(t, files.Add("a b c", "text", "{include:/parts/part.md}"))
			waitForStableTimestamps()
			options := &climpt.Options{CacheDirectory: t.TempDir()}
			before := formatLibrary(climpt.Open(root, options).Library(t.Context(), ""))

			outside := filepath.Join(t.TempDir(), "moved")
			fixture.RequireNoError(t, os.Rename(filepath.Join(root, directory), outside))
			fixture.RequireNoError(t, os.Symlink(outside, filepath.Join(root, directory)))
			expected := formatLibrary(climpt.Open(root, nil).Library(t.Context(), ""))
			if expected == before {
				t.Fatal("the link does not change the library, so the test is ineffective")
			}
			if actual := formatLibrary(climpt.Open(root, options).Library(t.Context(), "")); actual != expected {
				t.Errorf("the cached catalog has\n%s\nexpected\n%s", actual, expected)
			}
		})
	}
}

func TestSelectFindsEachEntryOfCachedRegistry(t *testing.T) {
	t.Parallel()
	var names []breakdown.Name
	var entries []string
	for index := range 300 {
		name := breakdown.Name{Profile: fmt.Sprint("p", index%3), Action: "b", Target: fmt.Sprint("n", index)}
		names = append(names, name)
		entries = append(entries, fmt.Sprintf(`{"c1":%q,"c2":%q,"c3":%q}`, name.Profile, name.Action, name.Target))
	}
	root := fixture.CreateProject(t, fixture.Files{registryPath: `{"tools":{"commands":[` + strings.Join(entries, ",") + `]}}`})
	waitForStableTimestamps()
	catalog := climpt.Open(root, &climpt.Options{CacheDirectory: t.TempDir()})
	expectedCounts := map[breakdown.Name]int{{Profile: "p1"}: 100, {Profile: "p2", Action: "b"}: 100, {Action: "b"}: 300}
	for _, name := range names {
		expectedCounts[name] = 1
	}
	for pattern, expected := range expectedCounts {
		library, err := catalog.Select(t.Context(), "", pattern)
		fixture.RequireNoError(t, err)
		if library.CountNames() != expected {
			t.Errorf("Select(%q) has %d names, expected %d", pattern, library.CountNames(), expected)
		}
	}
}

func TestUnchangedLibraryWithProblemsDoesNotRewriteCache(t *testing.T) {
	t.Parallel()
	root := fixture.CreateProject(t, fixture.Files{fixture.FormatPromptPath("a b invalid"): "{include:missing.md}"}.Add("a b c", "text", ""))
	waitForStableTimestamps()
	options := &climpt.Options{CacheDirectory: t.TempDir()}
	var infos [2]fs.FileInfo
	for index := range infos {
		fixture.AssertContains(t, formatLibrary(climpt.Open(root, options).Library(t.Context(), "")), "missing.md")
		paths, err := filepath.Glob(filepath.Join(options.CacheDirectory, "catalog", "*"))
		if err != nil || len(paths) != 1 {
			t.Fatalf("cache files = %q, %v; expected one", paths, err)
		}
		infos[index], err = os.Stat(paths[0])
		fixture.RequireNoError(t, err)
	}
	if !infos[0].ModTime().Equal(infos[1].ModTime()) || !os.SameFile(infos[0], infos[1]) {
		t.Error("the second load replaced the cache file")
	}
}

func TestLibraryFollowsFileSystemWithoutTimestamps(t *testing.T) {
	file := &fstest.MapFile{Data: []byte("One.")}
	catalog := climpt.OpenFS(fstest.MapFS{"prompts/a/b/c/f_default.md": file}, nil)
	for _, text := range []string{"One.", "Two."} {
		file.Data = []byte(text)
		library, err := catalog.Library(t.Context(), "")
		fixture.RequireNoError(t, err)
		expected := "a b c: " + text + "\n"
		if actual := formatEntries(library); actual != expected {
			t.Errorf("entries = %q, expected %q", actual, expected)
		}
	}
}

func TestCanceledLoadLeavesCatalogUsable(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{}.Add("a b c", "one", ""))
	catalog := climpt.Open(root, nil)
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, description := range []string{"one", "two"} {
		fixture.Files{}.Add("a b c", description, "").Write(t, root)
		fixture.AssertContains(t, formatLibrary(catalog.Library(canceled, "")), context.Canceled.Error())
		fixture.AssertContains(t, formatLibrary(catalog.Library(t.Context(), "")), description)
	}
}
