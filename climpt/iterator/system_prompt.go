package iterator

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const (
	promptProfile   = "iterator-dev"
	promptDirectory = ".agent/iterator/prompts/dev"
)

// systemPrompts holds the prompt of each phase, with random markers for the values
// of a job. They are rendered before the run, so that the model's edits cannot change them.
type systemPrompts struct {
	titleMarker    string
	criteriaMarker string
	textByPhase    map[phase]string
}

// renderSystemPrompts renders the prompts of the project at root, and the built-in ones for those that it lacks.
func renderSystemPrompts(root string, options Options, config config, logWarning func(string)) (systemPrompts, error) {
	prompts := systemPrompts{titleMarker: rand.Text(), criteriaMarker: rand.Text(), textByPhase: map[phase]string{}}
	for _, phase := range listPhases(options) {
		criteria := prompts.criteriaMarker
		if config.verifyCommand != "" && !phase.isReadOnly {
			criteria += "\nThis command must succeed: " + config.verifyCommand
		}
		request := breakdown.Request{
			Name:    breakdown.Name{Profile: promptProfile, Action: phase.action, Target: phase.target},
			Edition: phase.edition,
			// A reader without Len causes no warning if the prompt omits {input_text}.
			Input: io.MultiReader(strings.NewReader(criteria)),
			Values: map[string]any{
				"agent_name":          options.Name,
				"completion_criteria": prompts.titleMarker,
				"target_label":        cmp.Or(config.filterLabel, "none"),
			},
		}
		text, err := renderPromptOrDefault(root, request, logWarning)
		if err != nil {
			return systemPrompts{}, err
		}
		if config.extraSystemPrompt != "" {
			text += "\n" + config.extraSystemPrompt + "\n"
		}
		prompts.textByPhase[phase] = text
	}
	return prompts, nil
}

func renderPromptOrDefault(root string, request breakdown.Request, logWarning func(string)) (string, error) {
	fileName := "f_" + cmp.Or(request.Edition, "default") + ".md"
	promptPath := path.Join(promptDirectory, request.Action, request.Target, fileName)
	result, err := breakdown.Open(root).Render(request)
	if errors.Is(err, breakdown.ErrNotFound) { // request.Input is still unread.
		if disk.Dir(root).HasPath(promptPath) {
			return "", fmt.Errorf("the profile %s does not resolve to %s: %w", promptProfile, promptPath, err)
		}
		result, err = breakdown.OpenFS(getDefaultProject()).Render(request)
	}
	if err != nil {
		return "", err
	}
	for _, warning := range result.Warnings {
		logWarning(fmt.Sprintf("system prompt %s %s: %v", request.Action, request.Target, warning))
	}
	return result.Text, nil
}

// formatForJob returns the system prompt of job.
func (p systemPrompts) formatForJob(job job) string {
	replacer := strings.NewReplacer(p.titleMarker, job.title, p.criteriaMarker, job.criteria)
	return replacer.Replace(p.textByPhase[job.phase])
}
