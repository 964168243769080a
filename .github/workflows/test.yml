name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # The oldest supported compiler, whose wording the compile-fail cases hold.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy
      - run: rustup default 1.95.0
      - run: cargo test --workspace
