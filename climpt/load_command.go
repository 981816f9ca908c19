package climpt

import (
	"context"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// parseJob is the parse of the files of one name.
type parseJob struct {
	files    []breakdown.File
	previous *commandRecord // nil or empty for a new name
	result   *commandRecord // the job completes it
}

func (l *loader) runParseJobs(ctx context.Context, jobs []parseJob) {
	l.progress.start(len(jobs))
	parallel.ForEachIndex(len(jobs), func(index int) {
		if ctx.Err() == nil {
			l.runParseJob(jobs[index])
			l.progress.advance()
		}
	})
}

func (l *loader) runParseJob(job parseJob) {
	recorder := l.checker.NewRecorder(dependency.Set{})
	for index := range job.files {
		source := &job.files[index].Source
		source.Tree = recorder.ObserveTree(source.Tree)
	}
	name := trimAgentPrefix(l.agent, job.result.name)
	registryEntries := l.getRegistry().findEntries(name)
	prompts, problems := loadPrompts(job.files)
	parsed := buildEntry(l.agent, name, prompts, registryEntries)
	recorder.RecordParentDirectories(func(path string) bool {
		return slices.ContainsFunc(job.files, func(file breakdown.File) bool { return file.Path == path })
	})
	job.result.record = newRecord(recorder, problems)
	job.result.registryHash = registryEntries.computeHash()
	job.result.entry = parsed

	previous := job.previous
	if previous == nil || previous.hasProblems != job.result.hasProblems {
		l.isModified.Store(true)
	}
	// The same entry keeps its document in the index.
	if previous != nil && previous.entry != nil && parsed != nil && parsed.hasSameCommands(previous.entry) && parsed.textHash == previous.entry.textHash {
		job.result.entry = previous.entry
	}
}

// trimAgentPrefix converts a name of the resolver to that in the agent's library.
func trimAgentPrefix(agent string, name breakdown.Name) breakdown.Name {
	if agent != DefaultAgent {
		name.Profile = strings.TrimPrefix(name.Profile, breakdown.FormatProfile(agent, ""))
	}
	return name
}

// loadPrompts returns the valid prompts among files, and the errors of all.
func loadPrompts(files []breakdown.File) (prompts []*breakdown.Prompt, problems frontmatter.Diagnostics) {
	for _, file := range files {
		prompt, err := breakdown.LoadPrompt(file)
		if err != nil {
			problems = append(problems, frontmatter.ConvertError(file.FormatPath(), err))
			continue
		}
		prompts = append(prompts, prompt)
		for _, diagnostic := range prompt.Diagnostics {
			if !diagnostic.IsWarning() {
				problems = append(problems, diagnostic)
			}
		}
	}
	return prompts, problems
}

// buildEntry returns the entry of the prompts of one name, or nil if none is listed.
func buildEntry(agent string, name breakdown.Name, prompts []*breakdown.Prompt, registryEntries registryEntries) *entry {
	var commands []*Command
	var examples []string
	body := ""
	for _, prompt := range prompts {
		if !isListed(prompt, prompts) {
			continue
		}
		command := newCommand(prompt, agent, name)
		registryEntries.completeCommand(command, prompt)
		commands = append(commands, command)
		if command.IsShadowed {
			continue
		}
		examples = append(examples, prompt.Examples...)
		if body == "" || command.Variant == breakdown.DefaultVariant {
			body = prompt.Template.Text
		}
	}
	if len(commands) == 0 {
		return nil
	}
	return newEntry(commands, examples, body)
}

// isListed reports whether a prompt has an entry, given all the valid prompts of its name.
func isListed(prompt *breakdown.Prompt, variants []*breakdown.Prompt) bool {
	if prompt.Metadata != nil {
		return !breakdown.IsStep(prompt.Metadata)
	}
	// A variant without frontmatter is described by those that have it, or else represents them all.
	var files []breakdown.File
	for _, variant := range variants {
		if variant.File.Source != prompt.File.Source {
			continue
		}
		if variant.Metadata != nil {
			return false
		}
		files = append(files, variant.File)
	}
	return breakdown.SelectPrimaryFile(files).Path == prompt.File.Path
}
