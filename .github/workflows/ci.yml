name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # `.ci/run` checks the last commit's changes
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: '3.11'
      - name: Let bubblewrap create user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          DSH_TEST_CARGO_INSTALL: 1
      - run: npm start

  macos-binaries:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: |
          rustup target add x86_64-apple-darwin aarch64-apple-darwin
          cargo build --locked --profile dist --target x86_64-apple-darwin --target aarch64-apple-darwin
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: target/*-apple-darwin/dist/dsh-sidecar
          if-no-files-found: error

  release:
    needs: macos-binaries
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: macos
          path: .scratch/macos
      - run: >-
          npm run dist -- --all
          --add darwin-x64=.scratch/macos/x86_64-apple-darwin/dist/dsh-sidecar
          --add darwin-arm64=.scratch/macos/aarch64-apple-darwin/dist/dsh-sidecar
      - name: Attach the tarball to the tag's release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/*.tgz --clobber
