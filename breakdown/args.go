package breakdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/breakdown/template"
)

// VariableOptionPrefix starts the option that gives a variable its value.
const VariableOptionPrefix = "--" + template.UserVariablePrefix

// maxQuotedWordCount bounds an error about the words of a glob that the shell has expanded.
const maxQuotedWordCount = 5

// Args is a parsed render command line. The option --uv-NAME is open-ended, which no
// flag library supports.
type Args struct {
	// Request has the options. Of its Name only Profile is set, and only by --config.
	Request Request
	Words   []string
	Root    string
	JSON    bool
	Help    bool
	Version bool
}

// Option is an option of the render command line.
type Option struct {
	Short, Long string
	Aliases     []string
	ValueName   string // empty if the option takes no value
	Help        string
}

// RenderOptions lists the options that [ParseArgs] accepts, for help and completion.
var RenderOptions = []Option{
	{Short: "-c", Long: "--config", ValueName: "PROFILE", Help: "the profile, in place of <c1>"},
	{Short: "-e", Long: "--edition", Aliases: []string{"-i", "--input"}, ValueName: "NAME", Help: "use f_NAME.md (also -i, --input)"},
	{Short: "-a", Long: "--adaptation", ValueName: "NAME", Help: "use f_<edition>_NAME.md if it exists"},
	{Short: "-f", Long: "--from", ValueName: "FILE", Help: "an input file or glob; may repeat"},
	{Short: "-o", Long: "--destination", ValueName: "PATH", Help: "the value of {destination_path}; nothing is written there"},
	{Long: VariableOptionPrefix + "NAME", ValueName: "VALUE", Help: "the value of a variable; repeat it for an array"},
	{Long: "--vars", ValueName: "FILE", Help: "values of variables, as a JSON or YAML map; - is stdin"},
	{Long: "--json", Help: "print the messages as JSON"},
	{Long: "--strict", Help: "treat warnings as errors"},
	{Long: "--root", ValueName: "DIR", Help: "the project root, instead of searching upwards for it"},
	{Short: "-h", Long: "--help", Help: "show help"},
	{Short: "-v", Long: "--version", Help: "show the version"},
}

// FindOption returns the option that is written as given. For --uv-NAME, Long is that text.
func FindOption(written string) (Option, bool) {
	if strings.HasPrefix(written, VariableOptionPrefix) {
		return Option{Long: written, ValueName: "VALUE"}, true
	}
	for _, option := range RenderOptions {
		if written == option.Long || written == option.Short || slices.Contains(option.Aliases, written) {
			return option, true
		}
	}
	return Option{}, false
}

// ParseArgs parses words and render options, in any order. With an [ErrUsage] it still
// returns all that it could parse.
func ParseArgs(arguments []string) (Args, error) {
	var args Args
	var firstErr error
	for len(arguments) > 0 {
		argument := arguments[0]
		arguments = arguments[1:]
		switch {
		case argument == "--":
			args.Words = append(args.Words, arguments...)
			return args, firstErr
		case argument == stdinPath: // Stdin is read anyway.
		case !strings.HasPrefix(argument, "-"):
			args.Words = append(args.Words, argument)
		default:
			var err error
			arguments, err = args.parseOption(argument, arguments)
			if firstErr == nil {
				firstErr = err
			}
		}
	}
	return args, firstErr
}

// parseOption applies one option, and returns the arguments that follow it and its value.
func (a *Args) parseOption(argument string, following []string) ([]string, error) {
	written, value, hasValue := strings.Cut(argument, "=")
	option, isKnown := FindOption(written)
	if !isKnown {
		return following, newUnknownOptionError(written)
	}
	if option.ValueName == "" && hasValue {
		return following, NewError(ErrUsage, "%s takes no value", written)
	}
	if option.ValueName != "" && !hasValue {
		if len(following) == 0 || strings.HasPrefix(following[0], "-") && following[0] != stdinPath {
			return following, NewError(ErrUsage, "%s requires a value (write %[1]s=VALUE if it starts with -)", written)
		}
		value = following[0]
		following = following[1:]
	}
	if value == "" && slices.Contains([]string{"--config", "--root", "--vars"}, option.Long) {
		return following, NewError(ErrUsage, "%s must not be empty", written)
	}
	return following, a.setOption(option.Long, value)
}

func newUnknownOptionError(written string) error {
	for _, option := range RenderOptions {
		if spelling.FindSimilarWord(written, option.Long) != "" {
			return NewError(ErrUsage, "unknown option %s: did you mean %s?", written, option.Long)
		}
	}
	err := NewError(ErrUsage, "unknown option %s", written)
	if name, isLong := strings.CutPrefix(written, "--"); isLong && template.IsVariableName(name) {
		err.Details = []string{"A variable is given as " + VariableOptionPrefix + name + "."}
	}
	return err
}

func (a *Args) setOption(long, value string) error {
	switch long {
	case "--config":
		a.Request.Profile = value
	case "--edition":
		a.Request.Edition = value
	case "--adaptation":
		a.Request.Adaptation = value
	case "--from":
		if value != "" {
			a.Request.Files = append(a.Request.Files, value)
		}
	case "--destination":
		a.Request.Destination = value
		if value == stdinPath {
			a.Request.Destination = ""
		}
	case "--vars":
		if a.Request.ValuesFile != "" {
			return NewError(ErrUsage, "--vars may be given only once")
		}
		a.Request.ValuesFile = value
	case "--json":
		a.JSON = true
	case "--strict":
		a.Request.Strict = true
	case "--root":
		a.Root = value
	case "--help":
		a.Help = true
	case "--version":
		a.Version = true
	default:
		return a.addVariable(strings.TrimPrefix(long, VariableOptionPrefix), value)
	}
	return nil
}

func (a *Args) addVariable(name, value string) error {
	// A schema may declare a name such as _id, which a placeholder cannot have.
	if !template.IsVariableName(strings.TrimLeft(name, "_")) {
		return NewError(ErrUsage, "invalid option %s%s: a variable name is a letter, then letters, digits, _ and -", VariableOptionPrefix, name)
	}
	if a.Request.RepeatedVars == nil {
		a.Request.RepeatedVars = map[string][]string{}
	}
	a.Request.RepeatedVars[name] = append(a.Request.RepeatedVars[name], value)
	return nil
}

// ParseName returns the command that the words name: three of them, or two in the
// profile of --config, or two in [DefaultProfile].
func (a Args) ParseName() (Name, error) {
	profile := a.Request.Profile
	switch {
	case len(a.Words) == 3 && profile == "":
		return Name{Profile: a.Words[0], Action: a.Words[1], Target: a.Words[2]}, nil
	case len(a.Words) == 2:
		return Name{Profile: cmp.Or(profile, DefaultProfile), Action: a.Words[0], Target: a.Words[1]}, nil
	case len(a.Words) > 2 && len(a.Request.Files) > 0:
		return Name{}, NewError(ErrUsage, "too many words in %q: -f takes one value, so quote a glob or repeat -f",
			a.Words[:min(len(a.Words), maxQuotedWordCount)])
	case profile != "":
		return Name{}, NewError(ErrUsage, "profile %q takes two words, an action and a target, not %q", profile, a.Words)
	case strings.Contains(strings.Join(a.Words, ""), "\u3000"):
		return Name{}, NewError(ErrUsage, "the shell does not split words at a full-width space: use ASCII spaces in %q", a.Words)
	}
	return Name{}, NewError(ErrUsage, "a command is three words, such as \"git decide-branch working-branch\", not %q", a.Words)
}
