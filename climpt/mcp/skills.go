package mcp

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// skillsExtensionID identifies the skills extension, SEP-2640.
const skillsExtensionID = "io.modelcontextprotocol/skills"

// skillEntry is the extension's description of one skill.
type skillEntry struct {
	URI         string             `json:"uri"`
	Frontmatter *frontmatter.Value `json:"frontmatter"`
	Resources   []skillResource    `json:"resources"`
}

type skillResource struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int    `json:"size"`
}

// cacheableResult has the fields that both of the extension's results require.
type cacheableResult struct {
	sdk.ResultBase
	sdk.Cacheable
	ResultType string `json:"resultType"`
}

// newCacheableResult has a time to live of 0, since the files may change at any time.
func newCacheableResult() cacheableResult {
	return cacheableResult{Cacheable: sdk.Cacheable{CacheScope: privateCacheScope}, ResultType: "complete"}
}

type listSkillsParams struct {
	sdk.ParamsBase
	Cursor string `json:"cursor,omitempty"`
}

type listSkillsResult struct {
	cacheableResult
	Skills     []*skillEntry `json:"skills"`
	NextCursor string        `json:"nextCursor,omitempty"`
}

type getSkillParams struct {
	sdk.ParamsBase
	URI string `json:"uri"`
}

type getSkillResult struct {
	cacheableResult
	Skill *skillEntry `json:"skill"`
}

func addSkillMethods(sdkServer *sdk.Server) {
	// The SDK refuses only the name of a standard method.
	_ = sdk.AddReceivingCustomMethod(sdkServer, "skills/list", listSkills)
	_ = sdk.AddReceivingCustomMethod(sdkServer, "skills/get", getSkill)
}

// listSkills omits a skill that the extension does not allow. skills/get gives the reason.
func listSkills(ctx context.Context, _ *sdk.ServerSession, params *listSkillsParams) (*listSkillsResult, error) {
	var cursor string
	if params != nil {
		cursor = params.Cursor
	}
	if cursor != "" && !strings.HasPrefix(cursor, cursorPrefix) {
		return nil, newInvalidParamsError("invalid cursor %q", cursor)
	}
	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	skillURIs, nextCursor := selectPage(index.sortedSkillURIs, cursor, skillPageSize)
	entries := make([]*skillEntry, len(skillURIs))
	parallel.ForEachIndex(len(skillURIs), func(entryIndex int) {
		entries[entryIndex], _ = loadSkillEntry(view.catalog.Project(), index.skills[skillURIs[entryIndex]])
	})
	result := &listSkillsResult{cacheableResult: newCacheableResult(), Skills: []*skillEntry{}, NextCursor: nextCursor}
	for _, entry := range entries {
		if entry != nil {
			result.Skills = append(result.Skills, entry)
		}
	}
	return result, nil
}

func getSkill(ctx context.Context, _ *sdk.ServerSession, params *getSkillParams) (*getSkillResult, error) {
	if params == nil {
		return nil, newInvalidParamsError("uri is required")
	}
	view := getView(ctx)
	index, err := view.loadIndex(ctx)
	if err != nil {
		return nil, err
	}
	directoryURI, isSkillFile := strings.CutSuffix(normalizeSkillURI(params.URI), "/"+format.SkillFileName)
	name, exists := index.skills[directoryURI]
	if !isSkillFile || !exists {
		return nil, newInvalidParamsError("unknown skill %q: expected a uri from skills/list", params.URI)
	}
	entry, err := loadSkillEntry(view.catalog.Project(), name)
	if err != nil {
		return nil, newInvalidParamsError("skill %q is not served: %v", params.URI, view.redactError(err))
	}
	return &getSkillResult{cacheableResult: newCacheableResult(), Skill: entry}, nil
}

// loadSkillEntry reads and hashes every file of the named skill.
func loadSkillEntry(project *breakdown.Project, name breakdown.Name) (*skillEntry, error) {
	files, err := findSkillFiles(project, name)
	if err != nil {
		return nil, err
	}
	if len(files) > maxSkillFileCount {
		return nil, fmt.Errorf("it has %d files, and the limit is %d", len(files), maxSkillFileCount)
	}
	entry := &skillEntry{URI: format.GetSkillURI(name) + "/" + format.SkillFileName}
	totalSize := 0
	for _, file := range files {
		content, err := file.readContent()
		if err != nil {
			return nil, err
		}
		totalSize += len(content)
		if totalSize > maxSkillSize {
			return nil, fmt.Errorf("its files exceed the total size limit of %d MiB", maxSkillSize>>20)
		}
		if file.Path == format.SkillFileName {
			entry.Frontmatter, err = parseSkillFrontmatter(content, name.Target)
			if err != nil {
				return nil, err
			}
		}
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
		entry.Resources = append(entry.Resources, skillResource{URI: file.uri, Digest: digest, Size: len(content)})
	}
	return entry, nil
}

// parseSkillFrontmatter applies the rules that a client verifies. It does not recover invalid
// YAML as rendering does, because the client parses the file too and compares the results.
func parseSkillFrontmatter(content []byte, directoryName string) (*frontmatter.Value, error) {
	metadata, err := frontmatter.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("invalid frontmatter: %w", err)
	}
	if name := metadata.Get("name"); !name.Is(frontmatter.String) || name.Text != directoryName {
		return nil, fmt.Errorf("frontmatter name must be the directory name %q, got %q", directoryName, name.String())
	}
	if description := metadata.Get("description"); !description.Is(frontmatter.String) || strings.TrimSpace(description.Text) == "" {
		return nil, errors.New("frontmatter description must be a non-blank string")
	}
	return metadata, nil
}
