module github.com/climpt-go/climpt/breakdown

go 1.26.0

require (
	github.com/climpt-go/climpt/frontmatter2schema v0.0.0-20270107185810-171ddc2a23e9
	github.com/dlclark/regexp2 v1.12.0
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.45.0
)

require (
	golang.org/x/term v0.49.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

require (
	github.com/bmatcuk/doublestar/v4 v4.10.9
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/rogpeppe/go-internal v1.16.0
)
