# Builds the packages on each platform. A version tag also drafts a release with them.
#
# It has never run: only the files for x86-64 Linux have been made and installed, by
# `npm run test:packages` and the editors' tests. The extension's publisher is the placeholder
# `local`: change it in editors/vscode/package.json before publishing to a marketplace.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that isn't being retired, so that the binary asks for an old glibc.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      # Windows users then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: npm ci
      - run: npm run archive
      - run: npm run vsix
      - run: npm run npm
      - run: pipx install wheel && npm run wheel
      - name: Analyse the example library with the built binary
        run: target/release/skill-analyzer check fixtures/example --semantic required --fail-on never
      - name: Check that the tag is the binary's version
        if: github.ref_type == 'tag'
        run: test "$(target/release/skill-analyzer --version)" = "skill-analyzer ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --verify-tag
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
