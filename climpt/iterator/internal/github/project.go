package github

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"
)

//go:embed project.graphql
var projectQuery string

// ProjectItem is an item of a project. Unless Kind is "Issue", only the Number of its Issue is set.
type ProjectItem struct {
	Issue
	Kind       string // Issue, PullRequest or DraftIssue; "" if the token cannot read it
	Repo       string // OWNER/NAME
	Status     string
	IsArchived bool
}

type projectPage struct {
	Errors []struct{ Message string }
	Data   struct {
		RepositoryOwner struct {
			ProjectV2 *struct {
				Items struct {
					PageInfo *struct{ HasNextPage bool }
					Nodes    []projectNode
				}
			}
		}
	}
}

type projectNode struct {
	IsArchived       bool
	FieldValueByName namedObject
	Content          struct {
		Kind              string `json:"__typename"`
		Number            int
		Title             string
		Body              string
		State             string
		AuthorAssociation string
		Author            struct {
			Kind  string `json:"__typename"`
			Login string
		}
		Repository struct{ NameWithOwner string }
		Labels     struct{ Nodes []jsonLabel }
	}
}

func (n projectNode) convertToItem() ProjectItem {
	content := n.Content
	author := content.Author.Login
	if content.Author.Kind == "Bot" {
		author += "[bot]" // As in the REST API, so that it differs from a user with the same login.
	}
	return ProjectItem{
		Issue: Issue{
			Post:   Post{Body: content.Body, Author: author, Association: content.AuthorAssociation},
			Number: content.Number,
			Title:  content.Title,
			IsOpen: content.State == "OPEN",
			Labels: listLabelNames(content.Labels.Nodes),
		},
		Kind:       content.Kind,
		Repo:       content.Repository.NameWithOwner,
		Status:     n.FieldValueByName.Name,
		IsArchived: n.IsArchived,
	}
}

// ListProjectItems returns all the items of a project, in order.
func (c *Client) ListProjectItems(ctx context.Context, owner string, number int) ([]ProjectItem, error) {
	pages, err := readPages[projectPage](ctx, c, "api", "graphql", "--paginate",
		"-f", "query="+projectQuery, "-f", "owner="+owner, "-F", "n="+strconv.Itoa(number))
	if err != nil {
		return nil, fmt.Errorf("cannot read project %d of %s (the token needs the scope read:project): %w", number, owner, err)
	}
	var items []ProjectItem
	for index, page := range pages {
		if len(page.Errors) > 0 {
			return nil, fmt.Errorf("cannot read project %d of %s: %s", number, owner, page.Errors[0].Message)
		}
		project := page.Data.RepositoryOwner.ProjectV2
		if project == nil {
			return nil, fmt.Errorf("%s has no project %d: pass --project-owner to select another owner", owner, number)
		}
		pageInfo := project.Items.PageInfo
		isLastPage := index == len(pages)-1
		if isLastPage && (pageInfo == nil || pageInfo.HasNextPage) {
			return nil, fmt.Errorf("gh returned an incomplete item list for project %d of %s", number, owner)
		}
		for _, node := range project.Items.Nodes {
			items = append(items, node.convertToItem())
		}
	}
	return items, nil
}
