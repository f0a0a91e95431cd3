name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run is for Debian, as root. The sandbox tests make namespaces and containers of their own.
    container:
      image: node:20-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  build:
    needs: check
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm install --global deno@2.9.6
      - name: Compile
        run: |
          mkdir -p dist/release
          for target in {x86_64,aarch64}-unknown-linux-gnu {x86_64,aarch64}-apple-darwin x86_64-pc-windows-msvc; do
            deno task compile --target="$target" --output="dist/release/harnesslab-$target"
          done
      - name: Try the binary for this system
        working-directory: ${{ runner.temp }}
        run: |
          "$GITHUB_WORKSPACE/dist/release/harnesslab-x86_64-unknown-linux-gnu" --tasks invoice,book-leave --runs 1
      - run: npm pack --pack-destination dist/release
      - run: sha256sum harnesslab-* > SHA256SUMS
        working-directory: dist/release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
