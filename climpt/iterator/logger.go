package iterator

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The maximum lengths of a progress line, in characters.
const (
	maxRunnerLineLength = 2000
	maxModelLineLength  = 160
)

// logger writes progress lines and the log file, both with secrets masked.
type logger struct {
	maskSecrets func(string) string
	progress    io.Writer
	warnings    []string // already logged

	mutex        sync.Mutex
	encoder      *json.Encoder // nil before attachFile
	recordCount  int
	earlyRecords []logRecord // from before attachFile
}

// logRecord is one line of the log file.
type logRecord struct {
	Step      int    `json:"step"`
	Timestamp string `json:"timestamp"`
	Level     string `json:"level"`
	Message   string `json:"message"`
	Metadata  any    `json:"metadata,omitempty"`
}

func newLogger(progress io.Writer, maskSecrets func(string) string) *logger {
	if progress == nil {
		progress = io.Discard
	}
	return &logger{maskSecrets: maskSecrets, progress: progress}
}

// attachFile starts the log file with the records so far.
func (l *logger) attachFile(file io.Writer) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.encoder = json.NewEncoder(file)
	l.encoder.SetEscapeHTML(false)
	for _, record := range l.earlyRecords {
		l.encodeRecord(record)
	}
	l.earlyRecords = nil
}

// writeRecord appends a record to the log file. The caller masks metadata.
func (l *logger) writeRecord(level, message string, metadata any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.recordCount++
	record := logRecord{
		Step:      l.recordCount,
		Timestamp: time.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
		Level:     level,
		Message:   l.maskSecrets(message),
		Metadata:  metadata,
	}
	if l.encoder == nil {
		l.earlyRecords = append(l.earlyRecords, record)
		return
	}
	l.encodeRecord(record)
}

func (l *logger) encodeRecord(record logRecord) {
	if err := l.encoder.Encode(record); err != nil {
		fmt.Fprintln(l.progress, "warning: logging stopped:", err)
		l.encoder = json.NewEncoder(io.Discard)
	}
}

// printProgress prints message as one line of at most maxLength characters.
func (l *logger) printProgress(indent, message string, maxLength int) {
	words := strings.Fields(l.maskSecrets(message))
	l.printLine(indent + truncateText(strings.Join(words, " "), maxLength))
}

func (l *logger) printLine(line string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	fmt.Fprintln(l.progress, frontmatter.EscapeControlCharacters(line))
}

// logSetting never truncates message, so that padding cannot hide part of a setting.
func (l *logger) logSetting(message string) {
	l.writeRecord("info", message, nil)
	l.printLine(l.maskSecrets(message))
}

func (l *logger) logMessage(level, message string) {
	l.writeRecord(level, message, nil)
	l.printProgress("", message, maxRunnerLineLength)
}

func (l *logger) logInfo(format string, args ...any) {
	l.logMessage("info", fmt.Sprintf(format, args...))
}

func (l *logger) logError(err error) {
	l.logMessage("error", "error: "+err.Error())
}

// logWarning logs each distinct message once.
func (l *logger) logWarning(message string) {
	if slices.Contains(l.warnings, message) {
		return
	}
	l.warnings = append(l.warnings, message)
	l.logMessage("info", "warning: "+message)
}

func (l *logger) logModelEvent(entry claude.LogEntry) {
	var metadata any
	if entry.Tool != "" {
		metadata = map[string]string{"tool": entry.Tool}
	}
	l.writeRecord(entry.Level, entry.Message, metadata)
	if entry.Level == "assistant" || entry.Level == "info" {
		l.printProgress("  ", entry.Tool+" "+entry.Message, maxModelLineLength)
	}
}
