package github

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Post is the body of an issue, or a comment.
type Post struct {
	Body        string
	Author      string // a login
	Association string // of the author with the repository, such as OWNER or NONE
}

// Issue is a GitHub issue.
type Issue struct {
	Post
	Number   int
	Title    string
	IsOpen   bool
	Labels   []string
	Comments []Post
}

// HasLabel reports whether the issue has the label name, ignoring case.
func (i Issue) HasLabel(name string) bool {
	return slices.ContainsFunc(i.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

type namedObject struct{ Name string }

// jsonLabel is an object with a name. The REST API may also return the name alone.
type jsonLabel namedObject

func (l *jsonLabel) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &l.Name)
	}
	return json.Unmarshal(data, (*namedObject)(l))
}

func listLabelNames(labels []jsonLabel) []string {
	var names []string
	for _, label := range labels {
		names = append(names, label.Name)
	}
	return names
}

type restPost struct {
	Body        string
	User        struct{ Login string }
	Association string `json:"author_association"`
}

func (p restPost) convertToPost() Post {
	return Post{Body: p.Body, Author: p.User.Login, Association: p.Association}
}

type restIssue struct {
	restPost
	State       string
	Title       string
	Labels      []jsonLabel
	PullRequest *struct{} `json:"pull_request"`
}

func (c *Client) formatIssuePath(number int) string {
	return fmt.Sprintf("repos/%s/issues/%d", c.repository.GetFullName(), number)
}

// ReadIssue returns an issue with its comments.
func (c *Client) ReadIssue(ctx context.Context, number int) (Issue, error) {
	responses, err := readPages[restIssue](ctx, c, "api", c.formatIssuePath(number))
	if err != nil {
		return Issue{}, err
	}
	response := responses[0]
	if response.PullRequest != nil {
		return Issue{}, fmt.Errorf("%s#%d is a pull request, not an issue", c.repository.GetFullName(), number)
	}
	if response.State != "open" && response.State != "closed" {
		return Issue{}, fmt.Errorf("%s#%d has the unknown state %q", c.repository.GetFullName(), number, response.State)
	}
	commentPages, err := readPages[[]restPost](ctx, c, "api", "--paginate", c.formatIssuePath(number)+"/comments")
	if err != nil {
		return Issue{}, err
	}
	issue := Issue{
		Post:   response.convertToPost(),
		Number: number,
		Title:  response.Title,
		IsOpen: response.State == "open",
		Labels: listLabelNames(response.Labels),
	}
	for _, comment := range slices.Concat(commentPages...) {
		issue.Comments = append(issue.Comments, comment.convertToPost())
	}
	return issue, nil
}

// AddComment adds a comment to an issue.
func (c *Client) AddComment(ctx context.Context, number int, body string) error {
	_, err := c.runGH(ctx, body, "issue", "comment", strconv.Itoa(number), "-R", c.repository.String(), "--body-file", "-")
	return err
}

// AddLabel adds a label to an issue.
func (c *Client) AddLabel(ctx context.Context, number int, label string) error {
	_, err := c.runGH(ctx, "", "api", c.formatIssuePath(number)+"/labels", "-f", "labels[]="+label)
	return err
}

// CloseIssue closes an issue.
func (c *Client) CloseIssue(ctx context.Context, number int) error {
	_, err := c.runGH(ctx, "", "issue", "close", strconv.Itoa(number), "-R", c.repository.String())
	return err
}
