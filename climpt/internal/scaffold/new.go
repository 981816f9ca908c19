package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// PromptOptions are the arguments of 'climpt new'.
type PromptOptions struct {
	// Words are c1, c2 and c3 of a native prompt, or the one name of a .prompt file.
	Words       []string
	Agent       string
	Edition     string
	Adaptation  string
	Description string
}

// CreatePrompt writes a new prompt file in tree, which is a project or the home directory.
// That file is the first of [Result.WrittenPaths].
func CreatePrompt(ctx context.Context, tree *breakdown.FileTree, options PromptOptions) (Result, error) {
	if err := options.validateNames(); err != nil {
		return Result{}, process.NewUsageError(err)
	}
	if len(options.Words) == 1 {
		s := newScaffolder(tree, tree.NewAgent(breakdown.DefaultAgent))
		err := s.createDotprompt(options)
		return s.result, err
	}

	agents, err := tree.ListAgents()
	if err != nil {
		return Result{}, err
	}
	agent := tree.NewAgent(options.Agent)
	index := slices.IndexFunc(agents, func(listed breakdown.Agent) bool { return listed.Name == options.Agent })
	if index >= 0 {
		agent = agents[index]
	}
	s := newScaffolder(tree, agent)
	if err := s.createNativePrompt(options); err != nil {
		return s.result, err
	}
	if index < 0 && s.hasPath(breakdown.AgentListPath) {
		if err := s.registerAgent(); err != nil {
			return s.result, err
		}
	}
	if !s.hasPath(agent.Registry) {
		return s.result, nil
	}
	err = s.updateRegistry(ctx, false)
	return s.result, err
}

func (o PromptOptions) validateNames() error {
	names := append([]string{o.Agent, cmp.Or(o.Edition, breakdown.DefaultVariant), cmp.Or(o.Adaptation, breakdown.DefaultVariant)}, o.Words...)
	for _, name := range names {
		if !isValidName(name) {
			return fmt.Errorf(
				`invalid name %q: must be non-empty, must not start with "-" or ".", and must not contain white space, a path separator or a control character`,
				name)
		}
	}
	if !utf8.ValidString(o.Description) {
		return errors.New("--description is not valid UTF-8")
	}
	if len(o.Words) != 1 {
		return nil
	}
	if o.Adaptation != "" || o.Agent != breakdown.DefaultAgent {
		return errors.New("--adaptation and --agent require three words")
	}
	if strings.HasPrefix(o.Words[0], "_") || strings.Contains(o.Words[0]+o.Edition, ".") {
		return fmt.Errorf(`invalid name %q: in a .prompt file, a leading "_" marks a partial and "." marks an edition`, o.formatDotpromptStem())
	}
	return nil
}

func isValidName(name string) bool {
	if name == "" || name[0] == '-' || name[0] == '.' || !utf8.ValidString(name) {
		return false
	}
	return !strings.ContainsFunc(name, func(character rune) bool {
		return character == '/' || character == '\\' || unicode.IsSpace(character) || unicode.IsControl(character)
	})
}

// formatDotpromptStem returns the name of the .prompt file without its extension.
func (o PromptOptions) formatDotpromptStem() string {
	if o.Edition == "" || o.Edition == breakdown.DefaultVariant {
		return o.Words[0]
	}
	return o.Words[0] + "." + o.Edition
}

func (s *scaffolder) createDotprompt(options PromptOptions) error {
	fileName := norm.NFC.String(options.formatDotpromptStem()) + ".prompt"
	path := filepath.Join(s.agent.Directory, breakdown.PromptDirectoryName, fileName)
	title := formatTitle(options.Words...)
	return s.createPromptFile(path, formatDotprompt(title, cmp.Or(options.Description, title)))
}

func (s *scaffolder) createNativePrompt(options PromptOptions) error {
	name := breakdown.Name{Profile: options.Words[0], Action: options.Words[1], Target: options.Words[2]}.Normalize()
	edition := norm.NFC.String(cmp.Or(options.Edition, breakdown.DefaultVariant))
	adaptation := norm.NFC.String(options.Adaptation)
	if adaptation == breakdown.DefaultVariant {
		adaptation = ""
	}
	path, err := s.resolveTemplatePath(name, breakdown.FormatFileName(edition, adaptation))
	if err != nil {
		return err
	}
	// The existing file may have another extension, or a directory name in another normalization form.
	if existingPath := s.findVariantFile(name, breakdown.FormatVariant(edition, adaptation)); existingPath != "" {
		return s.newExistsError(existingPath)
	}

	title := formatTitle(name.Action, name.Target)
	description := cmp.Or(options.Description, s.readDescription(name), title)
	content := formatNativePrompt(name, edition, cmp.Or(adaptation, breakdown.DefaultVariant), title, description)
	if err := s.createPromptFile(path, content); err != nil {
		return err
	}
	return s.configureProfile(name, path)
}

// readDescription returns the description of the agent's command name, or "" if it has no valid file yet.
func (s *scaffolder) readDescription(name breakdown.Name) string {
	files := s.listCommandFiles(name)
	if len(files) == 0 {
		return ""
	}
	prompt, _ := breakdown.LoadPrompt(breakdown.SelectPrimaryFile(files))
	if prompt == nil {
		return ""
	}
	return cmp.Or(prompt.Description, prompt.Title)
}

func (s *scaffolder) createPromptFile(path string, content []byte) error {
	if s.hasPath(path) {
		return s.newExistsError(path)
	}
	if err := s.validateWritePath(path); err != nil {
		return err
	}
	// This directory marks the project root, so that commands find the prompt from subdirectories.
	if err := s.createDirectory(breakdown.AgentDirectory); err != nil {
		return err
	}
	return s.writeFile(path, content)
}

func (s *scaffolder) newExistsError(path string) error {
	return fmt.Errorf("%s already exists: edit it, or add an edition with -e", s.tree.FormatPath(path))
}
