package iterator

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	primaryConfigPath = "agents/iterator/config.json"
	maxConfigSize     = 1 << 20
)

// configPaths are the locations of the configuration file, in order of precedence.
var configPaths = []string{primaryConfigPath, ".agent/iterator/config.json", "iterate-agent/config.json"}

// config is the effective configuration of a run.
type config struct {
	agentConfig

	closure        string // "label-only" or "close"
	doneLabel      string
	feedbackLabel  string
	filterLabel    string
	trustedAuthors []string

	logDirectory    string
	maxLogFileCount int

	summary []string // the lines that start the run's output
}

// agentConfig is one entry of the key "agents".
type agentConfig struct {
	allowedTools      []string
	disallowedTools   []string
	permissionMode    string
	extraSystemPrompt string
	verifyCommand     string
	model             string
	budgetUSD         float64 // 0 means no limit
	maxDuration       time.Duration
	iterationTimeout  time.Duration
	maxTurns          int
	stallLimit        int
}

func (c config) isPlanMode() bool { return c.permissionMode == "plan" }

// loadConfig merges the built-in file, the project's file and options, in increasing precedence.
func loadConfig(root string, options Options, logWarning func(string)) (config, error) {
	var merged config
	if _, err := merged.mergeFile(getDefaultProject(), primaryConfigPath, DefaultName, logWarning); err != nil {
		return config{}, err
	}
	builtIn := merged
	var agentNames []string
	path := findConfigPath(root)
	if path != "" {
		var err error
		agentNames, err = merged.mergeFile(disk.Dir(root), path, options.Name, logWarning)
		if err != nil {
			return config{}, err
		}
	}
	if options.Name != DefaultName && !slices.Contains(agentNames, options.Name) {
		return config{}, fmt.Errorf("unknown --name %q: the configuration defines the agents %q", options.Name, agentNames)
	}
	if merged.permissionMode == "bypassPermissions" && !options.AllowBypass {
		return config{}, errors.New("the permission mode bypassPermissions lets the model run any command: it requires --allow-bypass")
	}
	merged.summary = summarizeSettings(builtIn, merged, path, options)
	merged.mergeOptions(options)
	if slices.Contains(merged.allowedTools, "Bash") {
		logWarning(`the rule "Bash" in allowedTools lets the model run any command`)
	}
	return merged, nil
}

// findConfigPath returns the first of configPaths that exists under root, or "".
func findConfigPath(root string) string {
	for _, path := range configPaths {
		if _, err := disk.Dir(root).Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path
		}
	}
	return ""
}

func (c *config) mergeOptions(options Options) {
	c.verifyCommand = cmp.Or(options.Verify, c.verifyCommand)
	c.model = cmp.Or(options.Model, c.model)
	c.filterLabel = cmp.Or(options.Label, c.filterLabel)
	c.budgetUSD = cmp.Or(options.MaxBudgetUSD, c.budgetUSD)
	if options.NoBudgetLimit {
		c.budgetUSD = 0
	}
	c.maxDuration = cmp.Or(options.MaxDuration, c.maxDuration)
	c.allowedTools = append(c.allowedTools, options.AllowTools...)
}

// mergeFile applies one file with its entry for agentName, and returns the names of all its agents.
func (c *config) mergeFile(fsys fs.FS, path, agentName string, logWarning func(string)) (agentNames []string, err error) {
	document, err := readJSONFile(fsys, path)
	if err != nil {
		return nil, frontmatter.Diagnostics{frontmatter.ConvertError(path, err)}
	}
	decoder := &configDecoder{path: path}
	agentDecoders := fieldDecoders{}
	for _, field := range document.Get("agents").Entries() {
		agentNames = append(agentNames, field.Key)
		target := &agentConfig{} // The other agents are only validated.
		if field.Key == agentName {
			target = &c.agentConfig
		}
		agentDecoders[field.Key] = decoder.bindAgent(target)
	}
	decoder.decodeValue("the top-level value", document, decoder.bindObject(fieldDecoders{
		"$schema":              ignoreValue,
		"version":              ignoreValue,
		"systemPromptTemplate": ignoreValue,
		"agents":               decoder.bindObject(agentDecoders),
		"github": decoder.bindObject(fieldDecoders{
			"apiVersion":     ignoreValue,
			"closure":        bindEnum(&c.closure, "label-only", "close"),
			"trustedAuthors": bindAuthorList(&c.trustedAuthors),
			"labels": decoder.bindObject(fieldDecoders{
				"done":     bindString(&c.doneLabel),
				"feedback": bindString(&c.feedbackLabel),
				"filter":   bindString(&c.filterLabel),
			}),
		}),
		"logging": decoder.bindObject(fieldDecoders{
			"format":    ignoreValue,
			"directory": bindString(&c.logDirectory),
			"maxFiles":  bindPositiveInteger(&c.maxLogFileCount),
		}),
	}))
	if err := decoder.diagnostics.Err(); err != nil {
		return nil, err
	}
	for _, warning := range decoder.diagnostics.PromoteWarnings() { // logWarning adds its own prefix.
		logWarning(warning.String())
	}
	return agentNames, nil
}

func (d *configDecoder) bindAgent(agent *agentConfig) valueDecoder {
	return d.bindObject(fieldDecoders{
		"allowedTools":         bindNameList(&agent.allowedTools),
		"disallowedTools":      bindNameList(&agent.disallowedTools),
		"permissionMode":       bindEnum(&agent.permissionMode, "acceptEdits", "default", "dontAsk", "plan", "bypassPermissions"),
		"systemPrompt":         bindSystemPrompt(&agent.extraSystemPrompt),
		"systemPromptTemplate": ignoreValue,
		"verify":               bindString(&agent.verifyCommand),
		"model":                bindString(&agent.model),
		"maxBudgetUsd":         bindPositiveNumber(&agent.budgetUSD),
		"maxDuration":          bindDuration(&agent.maxDuration),
		"iterationTimeout":     bindDuration(&agent.iterationTimeout),
		"maxTurns":             bindPositiveInteger(&agent.maxTurns),
		"stallLimit":           bindPositiveInteger(&agent.stallLimit),
	})
}

func readJSONFile(fsys fs.FS, path string) (*frontmatter.Value, error) {
	content, err := disk.ReadFile(fsys, path, maxConfigSize)
	if err != nil {
		return nil, err
	}
	return frontmatter.ParseJSON(content)
}
