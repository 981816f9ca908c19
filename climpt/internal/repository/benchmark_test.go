package repository

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// timestampSettlingTime lets generated files become old enough for the catalog cache to trust.
const timestampSettlingTime = 3 * time.Second

// benchmarkAgainstBaseline interleaves a job with its baseline, and reports the job's
// median time and its ratio to the baseline's.
func benchmarkAgainstBaseline(b *testing.B, name string, job, baseline func()) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		job() // It warms the caches.
		var jobTimes, baselineTimes []time.Duration
		for b.Loop() {
			jobTimes = append(jobTimes, measureDuration(job))
			baselineTimes = append(baselineTimes, measureDuration(baseline))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(computeMedian(jobTimes).Seconds()*1000, "ms")
		b.ReportMetric(computeMedian(jobTimes).Seconds()/computeMedian(baselineTimes).Seconds(), "x-baseline")
	})
}

func measureDuration(job func()) time.Duration {
	start := time.Now()
	job()
	return time.Since(start)
}

func computeMedian(durations []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(durations))[len(durations)/2]
}

// benchmarkProject runs the built programs in one generated project.
type benchmarkProject struct {
	b               *testing.B
	binaryDirectory string
	root            string
}

// buildPrograms builds the programs and the two baselines, and returns their directory.
func buildPrograms(b *testing.B) string {
	isolateHome(b)
	b.Setenv("CGO_ENABLED", "0")
	directory := fixture.BuildCommands(b)
	runCommand(b, ".", "go", "build", "-o", directory, modulePrefix+"breakdown/cmd/breakdown", "./testdata/empty", "./testdata/readall")
	return directory
}

func createBenchmarkProject(b *testing.B, binaryDirectory string, files fixture.Files) benchmarkProject {
	project := benchmarkProject{b: b, binaryDirectory: binaryDirectory, root: fixture.CreateProject(b, files)}
	time.Sleep(timestampSettlingTime)
	return project
}

// newJob returns a function that runs a command line of a built program.
func (p benchmarkProject) newJob(commandLine string) func() {
	arguments := strings.Fields(commandLine)
	arguments[0] = filepath.Join(p.binaryDirectory, arguments[0])
	return func() { runCommand(p.b, p.root, arguments...) }
}

// BenchmarkNativeLibrary times the programs on native prompts. CLIMPT_BENCH_PEER names a
// Node.js script that generates a registry, to time beside them.
func BenchmarkNativeLibrary(b *testing.B) {
	binaryDirectory := buildPrograms(b)
	for _, library := range []struct {
		promptCount int
		language    string
	}{{100, "en"}, {10_000, "en"}, {10_000, "ja"}} {
		b.Run(fmt.Sprint(library.promptCount, "/", library.language), func(b *testing.B) {
			files, name, description := fixture.GenerateLibrary(library.promptCount, library.language == "ja")
			words := strings.Fields(name)
			files["input.txt"] = "a diff"
			files[".agent/climpt/prompts/loop.prompt"] = "{{#each input_files}}{{path}}: {{content}}{{/each}}"
			files[".agent/climpt/tests/all.yml"] = strings.Repeat(
				fmt.Sprintf("- {prompt: %s, options: [--uv-topic=x], stdin: MARK, contains: [MARK]}\n", strings.Join(words, "/")), 100)
			project := createBenchmarkProject(b, binaryDirectory, files)
			startEmpty := project.newJob("empty")
			readAll := project.newJob("readall .agent/climpt/prompts")

			const options = " --uv-topic=x -f=input.txt"
			benchmarkAgainstBaseline(b, "breakdown", project.newJob("breakdown "+name+options), startEmpty)
			benchmarkAgainstBaseline(b, "render", project.newJob("climpt "+name+options), startEmpty)
			benchmarkAgainstBaseline(b, "handlebars", project.newJob("climpt prompt run loop -f=input.txt"), startEmpty)
			benchmarkAgainstBaseline(b, "run-short-name", project.newJob("climpt run "+words[2]+options), startEmpty)
			benchmarkAgainstBaseline(b, "complete", project.newJob("climpt __complete "+words[0]+" "+words[1]+" "+words[2][:1]), startEmpty)
			benchmarkAgainstBaseline(b, "test-100", project.newJob("climpt test"), startEmpty)
			benchmarkRegistry(b, project, readAll)
			benchmarkAgainstBaseline(b, "describe", project.newJob("climpt describe "+name), startEmpty)
			benchmarkAgainstBaseline(b, "check", project.newJob("climpt check"), readAll)
			benchmarkCatalog(b, project, words, description, readAll)
		})
	}
}

func benchmarkRegistry(b *testing.B, project benchmarkProject, readAll func()) {
	generateRegistry := project.newJob("climpt-reg")
	benchmarkAgainstBaseline(b, "reg", func() {
		_ = os.Remove(filepath.Join(project.root, ".agent/climpt/registry.json")) // An unchanged file would not be written.
		generateRegistry()
	}, readAll)
	if peer := os.Getenv("CLIMPT_BENCH_PEER"); peer != "" {
		schema := filepath.Join(findRepositoryRoot(b), "climpt/reg/built-in/registry.schema.json")
		benchmarkAgainstBaseline(b, "reg-peer", func() { runCommand(b, project.root, "node", peer, schema) }, readAll)
	}
	time.Sleep(timestampSettlingTime)
}

// benchmarkCatalog times the commands that load a whole library, and the MCP server.
func benchmarkCatalog(b *testing.B, project benchmarkProject, words []string, query string, readAll func()) {
	search := project.newJob("climpt search " + query)
	benchmarkAgainstBaseline(b, "search-cold", func() {
		fixture.RequireNoError(b, os.RemoveAll(filepath.Join(os.Getenv("CLIMPT_CACHE_DIR"), "catalog")))
		search()
	}, readAll)
	benchmarkAgainstBaseline(b, "search", search, readAll)
	benchmarkAgainstBaseline(b, "list", project.newJob("climpt list"), readAll)
	benchmarkServer(b, project, words, query, readAll)
}

// BenchmarkSkillLibrary times the programs on skills of 8 KB, each with a reference file.
func BenchmarkSkillLibrary(b *testing.B) {
	binaryDirectory := buildPrograms(b)
	for _, skillCount := range []int{100, 10_000} {
		b.Run(fmt.Sprint(skillCount), func(b *testing.B) {
			prompts, name, description := fixture.GenerateLibrary(skillCount, false)
			files := fixture.Files{}
			for path, content := range prompts {
				directory := ".agents/skills/" + filepath.Base(filepath.Dir(path))
				_, body, _ := strings.Cut(content, "\n---\n")
				files[directory+"/SKILL.md"] = content + body + body
				files[directory+"/references/notes.md"] = body
			}
			project := createBenchmarkProject(b, binaryDirectory, files)
			readAll := project.newJob("readall .agents/skills SKILL.md")
			skill := strings.Fields(name)[2]
			benchmarkAgainstBaseline(b, "run-short-name", project.newJob("climpt run "+skill), project.newJob("empty"))
			benchmarkCatalog(b, project, []string{"skill", "run", skill}, description, readAll)
			benchmarkAgainstBaseline(b, "export-unchanged", project.newJob("climpt export --to claude"), readAll)
		})
	}
}

// BenchmarkPackages times a project that has a package of 100 prompts.
func BenchmarkPackages(b *testing.B) {
	binaryDirectory := buildPrograms(b)
	files, name, _ := fixture.GenerateLibrary(100, false)
	repository := fixture.CreateProject(b, files)
	runCommand(b, repository, "git", "init", "--quiet")
	runCommand(b, repository, "git", "add", ".")
	runCommand(b, repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Add prompts")
	project := createBenchmarkProject(b, binaryDirectory, fixture.Files{"input.txt": "a diff"}.Add("own test prompt", "", "{input_text}"))
	project.newJob("climpt add --name team file://" + filepath.ToSlash(repository))()
	startEmpty := project.newJob("empty")
	benchmarkAgainstBaseline(b, "render-own", project.newJob("climpt own test prompt -f=input.txt"), startEmpty)
	benchmarkAgainstBaseline(b, "render-package", project.newJob("climpt "+name+" --uv-topic=x -f=input.txt"), startEmpty)
	benchmarkAgainstBaseline(b, "install-cached", project.newJob("climpt install --frozen"), startEmpty)
	install := project.newJob("climpt install --frozen")
	benchmarkAgainstBaseline(b, "install-cold", func() {
		b.Setenv("CLIMPT_CACHE_DIR", b.TempDir())
		install()
	}, func() {
		runCommand(b, b.TempDir(), "git", "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(repository))
	})
}
