package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/pflag"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

// commandOptions is a parsed command line.
type commandOptions struct {
	schemaPath   string
	templatePath string
	outputPath   string
	inputs       []string
	excludeGlobs []string
	formatName   string
	format       f2s.Format

	checkOnly    bool
	force        bool
	strict       bool
	lenient      bool
	verbose      bool
	printSummary bool
}

func (o *commandOptions) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.templatePath, "template", "", "the container template `FILE`; overrides x-template")
	flags.StringVar(&o.formatName, "format", "", "the output `FORMAT`: json, yaml, xml or markdown (default: by OUTPUT's extension)")
	flags.StringArrayVar(&o.excludeGlobs, "exclude", nil, "omit the files and directories that match `GLOB`; may repeat")
	flags.BoolVar(&o.force, "force", false, "replace a Markdown OUTPUT even if it is not generated")
	flags.BoolVar(&o.checkOnly, "check", false, "write nothing; fail if the output is missing or out of date")
	flags.BoolVar(&o.strict, "strict", false, "treat warnings as errors")
	flags.BoolVar(&o.lenient, "lenient", false, "treat schema violations as warnings, and drop undeclared keys")
	flags.BoolVar(&o.verbose, "verbose", false, "list the skipped files")
}

func (o *commandOptions) parseOperands(operands []string) error {
	switch {
	case len(operands) > 0 && operands[0] == "process":
		if err := o.parseProcessOperands(operands[1:]); err != nil {
			return err
		}
	case len(operands) < 3:
		return errors.New("missing operand: expected SCHEMA OUTPUT INPUT")
	case len(operands) == 3 && isDataFile(operands[2]) && !isDataFile(operands[1]):
		o.schemaPath = operands[0]
		o.inputs = operands[1:2]
		o.outputPath = operands[2]
	default:
		o.schemaPath = operands[0]
		o.outputPath = operands[1]
		o.inputs = operands[2:]
	}
	if o.formatName == "" {
		return nil
	}
	var err error
	o.format, err = f2s.ParseFormat(o.formatName)
	return err
}

// parseProcessOperands gives --template and --format precedence over the operands.
func (o *commandOptions) parseProcessOperands(operands []string) error {
	if len(operands) != 4 && len(operands) != 5 {
		return errors.New("process takes SCHEMA TEMPLATE INPUT OUTPUT [FORMAT]")
	}
	o.schemaPath = operands[0]
	o.templatePath = cmp.Or(o.templatePath, operands[1])
	o.inputs = operands[2:3]
	o.outputPath = operands[3]
	if len(operands) == 5 {
		o.formatName = cmp.Or(o.formatName, operands[4])
	}
	o.printSummary = true
	return nil
}

func isDataFile(path string) bool {
	format := f2s.DetectFormat(path)
	return format != "" && format != f2s.Markdown
}
