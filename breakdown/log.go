package breakdown

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// Log says where a render is recorded. The input and the values of variables never are.
type Log struct {
	File   string // on disk, relative to the project root or to ~/; empty for no log
	Source string // "cli" unless set
	Agent  string // [DefaultAgent] unless set
}

type logEntry struct {
	Timestamp string      `json:"timestamp"`
	Level     string      `json:"level"`
	Message   string      `json:"message"`
	Metadata  logMetadata `json:"metadata"`
}

type logMetadata struct {
	Type       string     `json:"type"`
	Source     string     `json:"source"`
	Name       logName    `json:"c3l"`
	PromptPath string     `json:"promptPath,omitempty"`
	Context    logContext `json:"context"`
	Result     logResult  `json:"result"`
}

type logName struct {
	Profile string `json:"c1"`
	Action  string `json:"c2"`
	Target  string `json:"c3"`
}

type logContext struct {
	Agent             string `json:"agent"`
	Edition           string `json:"edition,omitempty"`
	Adaptation        string `json:"adaptation,omitempty"`
	InputSource       string `json:"inputSource,omitempty"`
	OutputDestination string `json:"outputDestination,omitempty"`
}

type logResult struct {
	Success      bool   `json:"success"`
	ExitCode     int    `json:"exitCode"`
	DurationMS   int64  `json:"durationMs"`
	ErrorMessage string `json:"errorMessage,omitempty"`
}

func (r *renderer) newLogEntry(renderErr error, startTime time.Time) logEntry {
	request := r.request
	name := request.Name
	subject := cmp.Or(request.Path, name.String())
	entry := logEntry{
		Timestamp: startTime.UTC().Format("2006-01-02T15:04:05.000Z"),
		Level:     "info",
		Message:   "rendered " + subject,
		Metadata: logMetadata{
			Type:   "climpt_prompt_call",
			Source: cmp.Or(request.Log.Source, "cli"),
			Name:   logName(name),
			Context: logContext{
				Agent:             cmp.Or(request.Log.Agent, DefaultAgent),
				Edition:           request.Edition,
				Adaptation:        request.Adaptation,
				InputSource:       strings.Join(request.listInputFiles(), ", "),
				OutputDestination: request.Destination,
			},
			Result: logResult{Success: renderErr == nil, DurationMS: time.Since(startTime).Milliseconds()},
		},
	}
	if r.file.Path != "" {
		entry.Metadata.PromptPath = r.project.Tree().GetRelativePath(r.file.Path)
	}
	if r.hasStdin && entry.Metadata.Context.InputSource == "" {
		entry.Metadata.Context.InputSource = "stdin"
	}
	if failure, ok := errors.AsType[*Error](renderErr); ok {
		entry.Level = "error"
		entry.Message = "failed to render " + subject
		entry.Metadata.Result.ExitCode = failure.ExitCode()
		entry.Metadata.Result.ErrorMessage = failure.Error()
		// The message of an invalid value may quote the value.
		if errors.Is(failure.Kind, ErrInput) {
			entry.Metadata.Result.ErrorMessage = ErrInput.Error()
		}
	}
	return entry
}

func (r *renderer) writeLog(renderErr error, startTime time.Time) error {
	tree := r.project.Tree()
	name := expandHome(r.request.Log.File, tree.homeDirectory)
	path := tree.GetAbsolutePath(name)
	// One setting serves every project, so a project's links must not redirect it.
	if filepath.IsLocal(name) {
		if _, err := disk.ResolveInside(tree.directory, path); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	// Encode makes one write, so the lines of concurrent processes do not interleave.
	encodeErr := json.NewEncoder(file).Encode(r.newLogEntry(renderErr, startTime))
	return errors.Join(encodeErr, file.Close())
}
