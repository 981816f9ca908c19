name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The pins name commits, so the history is needed, and not a trial merge.
          fetch-depth: 0
          ref: ${{ github.event.pull_request.head.sha }}
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache-dependency-path: "*/go.sum"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run
