package breakdown

import (
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const partialExtension = ".prompt"

// includeLoader reads the includes and partials of one prompt, each file once.
type includeLoader struct {
	file            File
	tree            *FileTree
	root            *template.Template
	templatesByPath map[string]*template.Template // by absolute path
}

func newIncludeLoader(prompt *Prompt) *includeLoader {
	return &includeLoader{file: prompt.File, tree: prompt.File.Source.Tree, root: prompt.Template}
}

// loadInclude is a [template.Loader].
func (l *includeLoader) loadInclude(from *template.Template, include template.Include) (*template.Template, error) {
	fromPath := l.tree.GetAbsolutePath(from.Path)
	if !include.IsPath {
		path, err := l.findPartial(filepath.Dir(fromPath), include.Name)
		if err != nil {
			return nil, err
		}
		return l.loadFile(path, l.tree.newSharedFileRule(isPromptFileName))
	}
	base := filepath.Dir(fromPath)
	if strings.HasPrefix(include.Name, "/") {
		base = l.file.WorkingDirectory
	}
	path := l.tree.findPath(base, strings.TrimLeft(include.Name, "/"))
	included, err := l.loadFile(path, l.newIncludeRule(fromPath, path))
	if err == nil {
		return included, nil
	}
	if include.InCodeSpan && (IsNotExist(err) || l.tree.IsDirectory(path)) { // It documents the syntax.
		return nil, nil
	}
	if IsNotExist(err) {
		return nil, fmt.Errorf("%s: %w", l.tree.FormatPath(path), unwrapPathError(err))
	}
	return nil, err
}

// findPartial returns the path of _name.prompt in directory or in the nearest one above it.
func (l *includeLoader) findPartial(directory, name string) (string, error) {
	fileName := "_" + norm.NFC.String(name) + partialExtension
	for isValidWord(fileName) {
		path := l.tree.findEntry(directory, fileName)
		if _, err := l.tree.Stat(path); err == nil {
			return path, nil
		}
		// Nothing above the tree, or beside it in a shared parent, belongs to this source.
		parent := filepath.Dir(directory)
		leavesSource := parent != l.tree.directory && isInside(l.tree.directory, parent)
		if directory == l.tree.directory || parent == directory || leavesSource {
			break
		}
		directory = parent
	}
	return "", fmt.Errorf("unknown partial: no %s in the template's directory or above it", fileName)
}

func (l *includeLoader) loadFile(path string, checkAccess accessRule) (*template.Template, error) {
	if l.templatesByPath == nil {
		l.templatesByPath = map[string]*template.Template{l.file.Path: l.root}
	}
	if loaded := l.templatesByPath[path]; loaded != nil {
		return loaded, nil
	}
	content, err := l.tree.readFile(path, MaxSize, checkAccess)
	if err != nil {
		return nil, unwrapPathError(err)
	}
	loaded, err := l.parseInclude(path, content)
	if err != nil {
		return nil, new(frontmatter.ConvertError(l.tree.FormatPath(path), err))
	}
	l.templatesByPath[path] = loaded
	return loaded, nil
}

func (l *includeLoader) parseInclude(path string, content []byte) (*template.Template, error) {
	text, err := frontmatter.DecodeText(content)
	if err != nil {
		return nil, err
	}
	// In Handlebars the white space of a partial is significant.
	trimsWhitespace := l.root.Syntax == template.SyntaxPlaceholders
	body := template.Source{Path: l.tree.FormatPath(path), Text: string(text), Start: frontmatter.Pos{Line: 1, Col: 1}}
	// In any other type of file, a leading --- is content, such as a YAML document marker.
	if isMarkdownOrPartial(path) {
		var header *Prompt
		header, body, err = ParseFrontmatter(File{Path: path, Source: l.file.Source}, text)
		if err != nil {
			return nil, err
		}
		if trimsWhitespace || header.Metadata != nil {
			body = TrimLeadingSpace(body)
		}
	}
	if withoutNewline, found := strings.CutSuffix(body.Text, "\n"); found && trimsWhitespace {
		body.Text = strings.TrimSuffix(withoutNewline, "\r")
	}
	return template.Parse(body, l.root.Syntax)
}

func isMarkdownOrPartial(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return isMarkdownPath(path) || extension == ".mdx" || extension == ".mdc" || extension == partialExtension
}
