# Builds and checks the executable on each system. For a tag, it then makes a draft release of them.
name: Release
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: macos-arm64, runner: macos-15 }
          - { target: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: tfpx-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          # The executable is a copy of this Node.
          node-version: '20'
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci --ignore-scripts
      - run: npm run build:binary
      - run: .ci/binary.sh
      - name: Pack the executable with its licences
        run: |
          mkdir assets
          mv release "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then 7z a "assets/$NAME.zip" "$NAME"; else tar -czf "assets/$NAME.tar.gz" "$NAME"; fi
      - name: Pack the npm package
        if: matrix.target == 'linux-x64'
        run: npm pack --pack-destination assets
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: assets
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum tfpx-* > SHA256SUMS
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes tfpx-* SHA256SUMS
