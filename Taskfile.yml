version: "3"

vars:
  COMMANDS: ./climpt/cmd/... ./breakdown/cmd/... ./frontmatter2schema/cmd/...

tasks:
  build:
    desc: Build the six programs into bin/
    env: { CGO_ENABLED: "0" }
    cmd: go build -o bin/ {{.COMMANDS}}

  install:
    desc: Install the six programs
    env: { CGO_ENABLED: "0" }
    cmd: go install {{.COMMANDS}}

  test:
    desc: Run the tests of all three modules
    cmd: go test work

  lint:
    desc: Run go vet and golangci-lint
    cmds:
      - go vet work
      - bash .ci/lint

  bench:
    desc: Time the libraries, and the programs beside their baselines and a Node.js peer
    env: { CLIMPT_BENCH_PEER: "{{.ROOT_DIR}}/.ci/node/peer.mjs" }
    cmds:
      - npm install --prefix .ci/node --ignore-scripts --no-package-lock --no-audit --no-fund
      - go test -p 1 -run '^$' -bench . -benchtime 3s -timeout 1h work

  pin:
    desc: Commit new pins of the modules to each other; run it after the last commit to a module
    cmd: bash .ci/pin

  generate-registry:
    desc: Generate the registry of the example library, or of the project at BASE
    cmd: go run ./climpt/cmd/climpt-reg --base {{.BASE | default "examples/library" | shellQuote}}
