# Builds the hooks of `@NAME@` for teammates who have no Rust, and commits the locks that name them.
name: prebuild @NAME@

on:
  workflow_dispatch:
  push:
    # Add the folders of any local libraries that the hooks use.
    paths: [@SOURCES@, Cargo.lock]

permissions:
  contents: write

concurrency: prebuild-@NAME@-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  build:
    if: github.event_name == 'workflow_dispatch' || github.ref_name == github.event.repository.default_branch
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - working-directory: @FOLDER@
        env:
          PREBUILD_TARGET: ${{ matrix.target }}
        run: |
          rustup update --no-self-update stable
          rustup target add "$PREBUILD_TARGET"
          cargo run --locked@BIN@ -- prebuild --target "$PREBUILD_TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: .agent-hooks/@NAME@/prebuilt/${{ matrix.target }}.lock
          include-hidden-files: true
          if-no-files-found: error

  lock:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }}
      - uses: actions/download-artifact@v4
        with:
          path: .agent-hooks/@NAME@/prebuilt
          merge-multiple: true
      # If the branch is protected, open a pull request here instead.
      - run: |
          git add .agent-hooks/@NAME@/prebuilt
          git diff --cached --quiet && exit
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message 'Update the prebuilt hooks of @NAME@'
          git push
