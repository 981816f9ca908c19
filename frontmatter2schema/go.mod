module github.com/climpt-go/climpt/frontmatter2schema

go 1.26.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.9
	github.com/dlclark/regexp2 v1.12.0
	github.com/goccy/go-yaml v1.19.2
	github.com/jmespath-community/go-jmespath v1.1.1
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
	github.com/spf13/pflag v1.0.10
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
)

require golang.org/x/tools v0.53.0 // indirect

require (
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/rogpeppe/go-internal v1.16.0
	go.yaml.in/yaml/v3 v3.0.6
	golang.org/x/exp v0.0.0-20230314191032-db074128a8ec // indirect
	golang.org/x/sys v0.51.0 // indirect
	pgregory.net/rapid v1.3.0
)
