package mcp

import (
	"bytes"
	"context"
	"mime"
	"path"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// skillURITemplate makes the SDK send the reads of skill files to readSkillResource.
const skillURITemplate = skillScheme + "{name}/{+path}"

// appendSkillResources is the middleware that lists the files of skills after the SDK's own resources.
func appendSkillResources(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if listRequest, ok := request.(*sdk.ListResourcesRequest); ok {
			return listResources(ctx, next, method, listRequest)
		}
		return next(ctx, method, request)
	}
}

func listResources(ctx context.Context, next sdk.MethodHandler, method string, request *sdk.ListResourcesRequest) (sdk.Result, error) {
	var cursor string
	if request.Params != nil {
		request.Params.Cursor, cursor = splitCursor(request.Params.Cursor)
	}
	result, err := next(ctx, method, request)
	if err != nil {
		return nil, err
	}
	page := result.(*sdk.ListResourcesResult)
	if cursor == "" && page.NextCursor != "" {
		return page, nil
	}
	if cursor != "" {
		page.Resources = []*sdk.Resource{}
	}

	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	var skillURIs []string
	skillURIs, page.NextCursor = selectPage(index.sortedSkillURIs, cursor, skillPageSize)
	resourcesBySkill := make([][]*sdk.Resource, len(skillURIs))
	parallel.ForEachIndex(len(skillURIs), func(skillIndex int) {
		resourcesBySkill[skillIndex] = view.listSkillResources(index, skillURIs[skillIndex])
	})
	for _, resources := range resourcesBySkill {
		page.Resources = append(page.Resources, resources...)
	}
	return page, nil
}

// listSkillResources omits the files of a nested skill, which are listed with that skill.
func (v *catalogView) listSkillResources(index *libraryIndex, skillURI string) []*sdk.Resource {
	name := index.skills[skillURI]
	files, _ := findSkillFiles(v.catalog.Project(), name) // skills/get reports the error.
	var resources []*sdk.Resource
	for _, file := range files {
		if index.listEnclosingSkills(file.uri)[0] != skillURI {
			continue
		}
		resource := &sdk.Resource{URI: file.uri, Name: name.Target + "/" + file.Path, MIMEType: lookUpMIMEType(file.Path), Size: file.Size}
		if file.Path == format.SkillFileName {
			resource.Name = name.Target
			resource.Description = index.library.FindPrimary(name).Description
		}
		resources = append(resources, resource)
	}
	return resources
}

// listEnclosingSkills returns the URIs of the skill directories that contain fileURI, the innermost first.
func (i *libraryIndex) listEnclosingSkills(fileURI string) []string {
	var skillURIs []string
	for end := len(fileURI) - 1; end > len(skillScheme); end-- {
		if fileURI[end] != '/' {
			continue
		}
		if _, exists := i.skills[fileURI[:end]]; exists {
			skillURIs = append(skillURIs, fileURI[:end])
		}
	}
	return skillURIs
}

// readSkillResource serves only the files that a listing has. The URI never becomes a file path.
func readSkillResource(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	uri := request.Params.URI
	file, found := view.findResource(index, normalizeSkillURI(uri))
	if !found {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	content, err := file.readContent()
	if err != nil {
		return nil, newInvalidParamsError("%v", view.redactError(err))
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{newResourceContents(uri, lookUpMIMEType(file.Path), content)}}, nil
}

func (v *catalogView) findResource(index *libraryIndex, uri string) (skillFile, bool) {
	for _, skillURI := range index.listEnclosingSkills(uri) {
		files, _ := findSkillFiles(v.catalog.Project(), index.skills[skillURI]) // skills/get reports the error.
		for _, file := range files {
			if file.uri == uri {
				return file, true
			}
		}
	}
	return skillFile{}, false
}

// newResourceContents preserves content byte for byte, so that it matches its digest.
func newResourceContents(uri, mimeType string, content []byte) *sdk.ResourceContents {
	contents := &sdk.ResourceContents{URI: uri, MIMEType: mimeType}
	// The SDK omits an empty text field, but not an empty blob.
	if len(content) > 0 && utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 {
		contents.Text = string(content)
	} else {
		contents.Blob = append([]byte{}, content...)
	}
	return contents
}

// lookUpMIMEType returns "" for an unknown extension.
func lookUpMIMEType(filePath string) string {
	extension := path.Ext(filePath)
	if strings.EqualFold(extension, ".md") { // not in Go's built-in table
		return "text/markdown"
	}
	mimeType, _, _ := strings.Cut(mime.TypeByExtension(extension), ";")
	return mimeType
}
