package breakdown

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// absentPathText is the value of a path placeholder that the request does not fill.
const absentPathText = "(none)"

// bindPaths sets the built-in variables that are paths, and then the defaults of all that have no value.
func (r *renderer) bindPaths() {
	if r.prompt.Bind != nil {
		return
	}
	r.setBuiltin(template.VarPromptDirectory, r.formatOutputPath(filepath.Dir(r.file.Path)))
	r.setBuiltin(template.VarDestination, r.formatDestination())
	if r.prompt.Uses(template.VarSchemaFile) {
		r.setBuiltin(template.VarSchemaFile, r.findSchemaFile())
	}
	for _, reference := range r.prompt.Program.References {
		if reference.Builtin && r.builtins[reference.Name] == nil {
			r.bindBuiltinDefault(reference.Name)
		}
	}
}

// setBuiltin sets a built-in variable, unless text is empty.
func (r *renderer) setBuiltin(name, text string) {
	if text != "" {
		r.builtins[name] = frontmatter.NewString(text)
	}
}

func (r *renderer) bindBuiltinDefault(name string) {
	declaration := r.prompt.findDeclaration(name)
	if declaration != nil && declaration.Default != nil {
		r.builtins[name] = declaration.Default
		return
	}
	isPathPlaceholder := name != template.VarInputText && r.prompt.Template.Syntax == template.SyntaxPlaceholders
	if isPathPlaceholder && declaration == nil {
		r.builtins[name] = frontmatter.NewString(absentPathText)
	}
}

// formatOutputPath returns an absolute path as the prompt shows it.
func (r *renderer) formatOutputPath(absolutePath string) string {
	if !r.request.Remote {
		return absolutePath
	}
	if tree := r.file.Source.Tree; isInside(absolutePath, tree.directory) {
		return tree.GetRelativePath(absolutePath)
	}
	return r.project.Tree().GetRelativePath(absolutePath)
}

// formatDestination returns the destination as the prompt shows it, or "" if there is none.
func (r *renderer) formatDestination() string {
	// Such a path is on the remote caller's machine. Its relative form would reveal the server's directories.
	given := r.request.Destination
	if r.request.Remote && given != "" && (!filepath.IsLocal(given) || startsAtHome(given)) {
		return given
	}
	destination := r.resolveDestination()
	if destination == "" {
		return ""
	}
	return r.formatOutputPath(destination)
}

// resolveDestination returns the absolute destination, or "" if there is none.
func (r *renderer) resolveDestination() string {
	destination := expandHome(r.request.Destination, r.project.Tree().homeDirectory)
	settings := r.file.settings
	if settings == nil || settings.values.destinationPrefix == "" || filepath.IsAbs(destination) {
		if destination == "" {
			return ""
		}
		return r.project.resolveRequestPath(r.request, destination)
	}
	// A package is read-only, so its prefix starts at the caller's directory.
	base := settings.WorkingDirectory
	if r.file.Source.Tree.kind == PackageTree {
		base = r.project.getBaseDirectory(r.request)
	}
	prefix := settings.values.destinationPrefix
	isFileNamePrefix := strings.ContainsAny(prefix[len(prefix)-1:], "_-.")
	if isFileNamePrefix {
		return joinPath(base, prefix+destination)
	}
	return joinPath(base, filepath.Join(prefix, destination))
}

// findSchemaFile returns the command's base.schema.md if it exists, and else the conventional name of a JSON schema.
func (r *renderer) findSchemaFile() string {
	settings := r.file.settings
	if settings == nil {
		return ""
	}
	name := r.file.Name
	directory := path.Join(settings.values.schemaDirectory, name.Action, name.Target)
	markdownPath := joinPath(settings.WorkingDirectory, directory+"/base.schema.md")
	if _, err := r.file.Source.Tree.Stat(markdownPath); err == nil {
		return r.formatOutputPath(markdownPath)
	}
	jsonPath := directory + "/f_" + name.Target + ".json"
	if filepath.IsAbs(jsonPath) {
		return r.formatOutputPath(jsonPath)
	}
	return jsonPath
}
