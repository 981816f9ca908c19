package frontmatter2schema

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// metaschemaHost publishes the metaschemas, which the validator has built in.
const metaschemaHost = "json-schema.org"

// reference is the $ref or $dynamicRef of a subschema.
type reference struct {
	schema  *Value
	keyword string
}

func (r reference) getValue() *Value { return r.schema.Get(r.keyword) }

func (r reference) parseURL() (*url.URL, error) {
	parsed, err := url.Parse(r.getValue().Text)
	if err != nil || r.getValue().Kind != frontmatter.String {
		return nil, errors.New("must be a file path or an $id, a #fragment, or both")
	}
	return parsed, nil
}

func (l *loader) queueReference(ref reference) {
	parsed, err := ref.parseURL()
	if err == nil && isRemote(parsed) {
		l.pendingURLs = append(l.pendingURLs, ref)
	} else {
		l.pendingPaths = append(l.pendingPaths, ref)
	}
}

func (l *loader) resolvePendingReferences() {
	for len(l.pendingPaths) > 0 || len(l.pendingURLs) > 0 {
		queue := &l.pendingPaths
		if len(l.pendingPaths) == 0 {
			queue = &l.pendingURLs
		}
		ref := (*queue)[0]
		*queue = (*queue)[1:]
		if err := l.resolveReference(ref); err != nil {
			l.reportError(ref.schema, ref.getValue().Pos, "%s %q: %v", ref.keyword, ref.getValue(), err)
		}
	}
}

func (l *loader) resolveReference(ref reference) error {
	parsed, err := ref.parseURL()
	if err != nil {
		return err
	}
	origin := l.locations[ref.schema].resource
	resource := l.findResource(origin, parsed)
	switch {
	case resource != nil:
	case parsed.Host == metaschemaHost:
		return nil
	case isRemote(parsed):
		return errors.New("URLs are not fetched: save the schema as a file and give its path")
	default:
		resource, err = l.loadFile(resolveSiblingPath(l.getFilePath(ref.schema), parsed.Path))
		if err != nil {
			return err
		}
	}
	target := l.findFragment(resource, parsed.Fragment)
	if target == nil && isFragmentOnly(parsed) {
		// Schema generators give subschemas an $id, and still point from the file's root.
		resource = l.files[origin.fileIndex].resource
		target = l.findFragment(resource, parsed.Fragment)
	}
	if target == nil {
		return fmt.Errorf("%s has no such pointer or anchor", l.files[resource.fileIndex].path)
	}
	l.resolvedURLs[ref] = l.locations[target].formatURL()
	if ref.keyword == "$ref" {
		l.targets[ref.schema] = target
		return nil
	}
	// A $dynamicRef is dynamic only if it names the anchor. The validator knows an
	// embedded resource only inside its file.
	isKnown := resource.fileIndex == origin.fileIndex || resource == l.files[resource.fileIndex].resource
	if isKnown && target.Get("$dynamicAnchor") != nil && target.Get("$dynamicAnchor").Text == parsed.Fragment {
		l.resolvedURLs[ref] = resource.validatorURL + "#" + parsed.EscapedFragment()
	}
	return nil
}

// findResource returns the loaded resource that uri identifies, or nil. A relative
// uri matches only inside origin's file, since it otherwise names another file.
func (l *loader) findResource(origin *schemaResource, uri *url.URL) *schemaResource {
	if isFragmentOnly(uri) {
		return origin
	}
	absoluteURI := resolveURI(origin.uri, uri).String()
	var inOtherFile *schemaResource
	for _, resource := range l.resources {
		if resource.uri.String() != absoluteURI {
			continue
		}
		if resource.fileIndex == origin.fileIndex {
			return resource
		}
		if inOtherFile == nil && isRemote(uri) {
			inOtherFile = resource
		}
	}
	return inOtherFile
}

// findFragment returns the subschema at a JSON pointer or an anchor, or nil.
func (l *loader) findFragment(resource *schemaResource, fragment string) *Value {
	if fragment != "" && !strings.HasPrefix(fragment, "/") {
		return resource.anchors[fragment]
	}
	path := parsePointer(fragment)
	target := path.getValue(resource.root)
	if target == nil {
		return nil
	}
	// A pointer can lead under a key that is not a keyword, which is not indexed yet.
	location := l.locations[resource.root]
	for _, segment := range path {
		location = location.appendKey(segment.name)
	}
	l.indexSchema(target, location)
	return target
}

func parsePointer(pointer string) valuePath {
	keys := strings.Split(pointer, "/")[1:]
	for index, key := range keys {
		key = strings.ReplaceAll(key, "~1", "/")
		keys[index] = strings.ReplaceAll(key, "~0", "~")
	}
	return newKeyPath(keys...)
}
