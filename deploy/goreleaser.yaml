# Run from the top of the checkout:
#   goreleaser release --snapshot --clean --config deploy/goreleaser.yaml
version: 2
project_name: prodgate

builds:
  - &program
    id: prodgate
    binary: prodgate
    main: ./cmd/prodgate
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X prodgate/server.version={{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: prodgate-hook
    binary: prodgate-hook
    main: ./cmd/prodgate-hook

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - CHANGELOG.md
      - docs
      - deploy/map.*
      - deploy/prodgate.service
      - deploy/prodgate.plist
      - deploy/managed/**/*
      - deploy/plugin/**/*
      - deploy/.claude-plugin/*

nfpms:
  - formats: [deb]
    maintainer: The prodgate project
    description: Stops coding agents from changing production by accident
    section: devel
    priority: optional
    bindir: /usr/bin
    contents:
      - src: deploy/prodgate.service
        dst: /usr/lib/systemd/user/prodgate.service
        file_info: {mode: 0644}
      # Laid out as in the checkout, so that the manual's links work.
      - {src: README.md, dst: /usr/share/doc/prodgate/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/prodgate/CHANGELOG.md}
      - {src: docs, dst: /usr/share/doc/prodgate/docs, type: tree}
      - {src: deploy/managed, dst: /usr/share/doc/prodgate/deploy/managed, type: tree}
      - {src: deploy/map.*, dst: /usr/share/doc/prodgate/deploy/}

checksum:
  name_template: checksums.txt

# The project has no public address: hand out what lands in dist/.
release:
  disable: true
changelog:
  disable: true
