package breakdown

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const minFenceLength = 3

// bindInput puts the request's arguments, stdin and input files into the prompt's
// placeholders, appends what it declares without a placeholder, and warns of the rest.
func (r *renderer) bindInput() error {
	files, err := r.expandInputFiles()
	if err != nil {
		return err
	}
	stdin, err := r.readStdin()
	if err != nil {
		return err
	}
	r.hasStdin = stdin != ""
	if r.prompt.Bind != nil {
		return r.bindWithFormat(stdin, files)
	}

	embedsFiles := r.shouldEmbedFiles()
	usesFileList := r.prompt.Uses(template.VarInputFiles)
	if embedsFiles || usesFileList {
		if err := r.readInputFiles(files, MaxSize-len(stdin)); err != nil {
			return err
		}
	}
	r.bindFileVariables(files)
	usesText := r.prompt.Uses(template.VarInputText)
	r.warnOfUnusedFiles(files, embedsFiles && !usesText)
	var embedded []inputFile
	if embedsFiles {
		// input_text omits a directory, and appended input has its path.
		embedded = slices.DeleteFunc(files, func(file inputFile) bool { return file.isDirectory && usesText })
	}
	text := joinParagraphs(r.getArgumentText(), formatInput(stdin, embedded))
	if usesText {
		r.setBuiltin(template.VarInputText, text)
	} else {
		r.appended = append(r.appended, text)
	}
	return nil
}

// bindWithFormat applies the rule of the prompt's own format.
func (r *renderer) bindWithFormat(stdin string, files []inputFile) error {
	if err := r.readInputFiles(files, MaxSize-len(stdin)); err != nil {
		return err
	}
	binding := r.prompt.Bind(Invocation{
		Arguments:    r.request.Arguments,
		ArgumentText: r.getArgumentText(),
		Input:        formatInput(stdin, files),
		IsRemote:     r.request.Remote,
	})
	for name, text := range binding.Values {
		r.builtins[name] = frontmatter.NewString(text)
	}
	for _, warning := range binding.Warnings {
		r.addWarning("%s", warning)
	}
	r.prefix = binding.Prefix
	r.appended = binding.Appended
	return nil
}

func (r *renderer) readStdin() (string, error) {
	input := r.request.Input
	if input == nil {
		return "", nil
	}
	isAccepted := r.prompt.TakesInput() || r.request.hasStdinOperand() && r.prompt.TakesFiles()
	if !isAccepted {
		// A pipe may never end, so only a reader that knows its length is examined.
		buffer, hasLength := input.(interface{ Len() int })
		if hasLength && buffer.Len() > 0 || r.request.hasStdinOperand() {
			r.addWarning("the input is not used: the prompt has no input_text and does not declare options.stdin")
		}
		return "", nil
	}
	text, err := readText(input, MaxSize)
	if err != nil {
		return "", NewError(ErrInput, "cannot read the input: %v", unwrapPathError(err))
	}
	return trimInput(text), nil
}

// shouldEmbedFiles reports whether the contents of the input files are part of the input text.
func (r *renderer) shouldEmbedFiles() bool {
	prompt := r.prompt
	usesPaths := prompt.Uses(template.VarInputFile)
	usesFileList := prompt.Uses(template.VarInputFiles)
	if !prompt.Uses(template.VarInputText) {
		return prompt.TakesFiles() && !usesPaths && !usesFileList
	}
	// The template prints the files itself, so they fill input_text only if nothing else can.
	if usesFileList && prompt.Program.UsesFileContent {
		return prompt.RequiresInput() && !r.hasStdin && r.getArgumentText() == ""
	}
	return !r.hasStdin || !usesPaths
}

// warnOfUnusedFiles warns of each input file that reaches the prompt neither by its content nor by its path.
func (r *renderer) warnOfUnusedFiles(files []inputFile, appendsPaths bool) {
	takesFiles := r.prompt.TakesFiles()
	showsPaths := appendsPaths || r.prompt.Uses(template.VarInputFile)
	for _, file := range files {
		switch {
		case !takesFiles:
			r.addWarning("-f %s is not used: the prompt takes no input", file.displayPath)
		case file.isMissing:
			r.addWarning("input file %s does not exist", file.displayPath)
		case file.isDirectory && !showsPaths:
			r.addWarning("-f %s is a directory, which is not read: give a glob such as '%[1]s/**'", file.displayPath)
		}
	}
}

// bindFileVariables sets input_text_file and input_files.
func (r *renderer) bindFileVariables(files []inputFile) {
	paths := make([]string, len(files))
	list := frontmatter.NewList()
	for index, file := range files {
		paths[index] = file.path
		if file.isDirectory {
			continue
		}
		list.Items = append(list.Items, &frontmatter.Value{Kind: frontmatter.Object, Fields: []frontmatter.Field{
			{Key: "path", Value: frontmatter.NewString(file.displayPath)},
			{Key: "content", Value: frontmatter.NewString(file.content)},
		}})
	}
	r.setBuiltin(template.VarInputFile, strings.Join(paths, ", "))
	if len(list.Items) > 0 {
		r.builtins[template.VarInputFiles] = list
	}
}

// formatInput returns stdin or a single file as it is, and any other combination with each file in a labelled code block.
func formatInput(stdin string, files []inputFile) string {
	if stdin == "" && len(files) == 1 && !files[0].isDirectory {
		return files[0].content
	}
	paragraphs := []string{stdin}
	for _, file := range files {
		if file.isDirectory {
			paragraphs = append(paragraphs, file.path)
			continue
		}
		fence := strings.Repeat("`", max(minFenceLength, countLongestBacktickRun(file.content)+1))
		paragraphs = append(paragraphs, file.displayPath+":\n"+fence+"\n"+file.content+"\n"+fence)
	}
	return joinParagraphs(paragraphs...)
}

func countLongestBacktickRun(text string) int {
	longest := 0
	for {
		start := strings.IndexByte(text, '`')
		if start < 0 {
			return longest
		}
		rest := strings.TrimLeft(text[start:], "`")
		longest = max(longest, len(text)-start-len(rest))
		text = rest
	}
}
