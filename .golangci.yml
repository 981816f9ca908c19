version: "2"
linters:
  enable: [copyloopvar, durationcheck, errorlint, gocritic, intrange, misspell, modernize, nilnesserr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Failing to close what was only read, or to print a message, changes nothing.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io/fs.File).Close]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-strings
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: unused-parameter
        - name: var-naming
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/climpt-go]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
