package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
)

const (
	allowedOptionsHint = "the allowed options are -e, -a, -f, -o, --uv-NAME and --strict"
	// maxNamedResourceCount limits the URIs in the result for a skill.
	maxNamedResourceCount = 50
)

type executeInput struct {
	commandInput
	Stdin     string         `json:"stdin,omitempty" jsonschema:"The content to work on"`
	Variables map[string]any `json:"variables,omitempty" jsonschema:"The values of the command's variables, by name"`
	Arguments string         `json:"arguments,omitempty" jsonschema:"For a skill or slash command: the text after its name"`
	Options   []string       `json:"options,omitempty" jsonschema:"Any of -e=EDITION, -a=ADAPTATION, -o=DESTINATION and, on a local server, -f=FILE"`
}

func executeCommand(ctx context.Context, toolRequest *sdk.CallToolRequest, input executeInput) (*sdk.CallToolResult, error) {
	request, err := parseOptions(input.Options)
	if err != nil {
		return nil, err
	}
	request.Name = input.getName()
	request.ArgumentText = strings.TrimSpace(input.Arguments)
	request.Arguments = splitShellWords(input.Arguments)
	if input.Stdin != "" {
		request.Input = strings.NewReader(input.Stdin)
	}
	view := getView(ctx)
	if len(input.Variables) > 0 {
		if err := setTypedValues(&request, toolRequest.Params.Arguments); err != nil {
			return nil, err
		}
		view.removeBlankValues(ctx, input, request.Values)
	}
	rendered, err := view.renderCommand(ctx, input.Agent, request)
	if err != nil {
		return nil, err
	}
	result := newTextResult(rendered.Text)
	for _, note := range []string{formatWarnings(rendered.Warnings), formatSkillResources(rendered.File)} {
		if note != "" {
			result.Content = append(result.Content, &sdk.TextContent{Text: note})
		}
	}
	return result, nil
}

// parseOptions parses the render options that a client may use.
func parseOptions(options []string) (breakdown.Request, error) {
	args, err := breakdown.ParseArgs(options)
	if err != nil {
		return breakdown.Request{}, fmt.Errorf("%w; %s", err, allowedOptionsHint)
	}
	if args.Request.ValuesFile != "" {
		return breakdown.Request{}, errors.New("--vars is not allowed: send the values in variables")
	}
	if args.Request.Profile != "" || args.Root != "" || args.JSON || args.Help || args.Version {
		return breakdown.Request{}, errors.New("--config, --root, --json, --help and --version are not allowed; " + allowedOptionsHint)
	}
	if len(args.Words) > 0 {
		return breakdown.Request{}, fmt.Errorf("%q is not an option; %s, and content belongs in stdin", args.Words[0], allowedOptionsHint)
	}
	return args.Request, nil
}

// setTypedValues sets request.Values to the "variables" of the raw tool arguments. The
// SDK's decoded copy has lost the key order of objects and the digits of large numbers.
func setTypedValues(request *breakdown.Request, rawArguments json.RawMessage) error {
	var arguments struct {
		Variables map[string]json.RawMessage `json:"variables"`
	}
	if err := json.Unmarshal(rawArguments, &arguments); err != nil {
		return err
	}
	request.Values = make(map[string]any, len(arguments.Variables))
	if request.RepeatedVars == nil {
		request.RepeatedVars = make(map[string][]string, len(arguments.Variables))
	}
	for name, value := range arguments.Variables {
		request.Values[name] = value
		// Rendering ignores an unknown name in Values, so a misspelled variable would silently
		// take its default. It checks the names in RepeatedVars, even those without a value.
		if _, exists := request.RepeatedVars[name]; !exists {
			request.RepeatedVars[name] = nil
		}
	}
	return nil
}

// renderCommand renders request under the access rules of the view. The caller redacts the error.
func (v *catalogView) renderCommand(ctx context.Context, agent string, request breakdown.Request) (breakdown.Result, error) {
	request.Confined = true
	request.Remote = v.isRemote
	request.Log = breakdown.Log{File: v.logFile, Source: "mcp"}
	result, err := v.catalog.Render(ctx, agent, request)
	result.Warnings = v.redactLines(nil, result.Warnings)
	return result, err
}

func formatWarnings(warnings []string) string {
	if len(warnings) == 0 {
		return ""
	}
	return "warning: " + strings.Join(warnings, "\nwarning: ")
}

// formatSkillResources names the other files of a skill. It returns "" for any other prompt.
func formatSkillResources(file breakdown.File) string {
	if file.Source.Format != format.Skill {
		return ""
	}
	files, _ := listSkillFiles(file) // skills/get reports the error.
	otherFiles := slices.DeleteFunc(files, func(file skillFile) bool { return file.Path == format.SkillFileName })
	if len(otherFiles) == 0 {
		return ""
	}
	lines := []string{"The skill's other files are resources of this server:"}
	for _, otherFile := range otherFiles[:min(len(otherFiles), maxNamedResourceCount)] {
		lines = append(lines, otherFile.uri)
	}
	if omittedCount := len(otherFiles) - maxNamedResourceCount; omittedCount > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which resources/list has", omittedCount))
	}
	return strings.Join(lines, "\n")
}
