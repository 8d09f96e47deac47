# What only a real Mac or Windows machine can show. Linux is covered by .ci/run.
name: macOS and Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  doctor:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      CGO_ENABLED: "0"
      AWS_EC2_METADATA_DISABLED: "true"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go install ./cmd/...
      - name: Give the shell an alias for doctor to find
        run: echo "alias k=kubectl" | tee -a ~/.bashrc ~/.zshrc
      - name: Install, and prove the hook, a tunnel, the project's files and a backup
        run: |
          prodgate install claude gemini copilot cursor opencode kilo qwen pi cline
          prodgate doctor
          prodgate daemon status
      - name: Do the same under zsh
        if: runner.os == 'macOS'
        run: SHELL=/bin/zsh prodgate doctor
      - name: Uninstall
        run: |
          prodgate uninstall
          prodgate daemon stop
      - name: Run the tests whose tools are here
        if: runner.os == 'macOS'
        run: env -u CI go test ./...
