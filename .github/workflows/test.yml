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
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      # This is the oldest supported compiler. The compile-fail tests expect its wording.
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: rustup default 1.95.0
      # This includes the install tests: tests/install on Linux and macOS, tests/windows on Windows.
      - run: cargo test --workspace --no-fail-fast
      - name: Run the entries under Windows PowerShell 5.1
        if: runner.os == 'Windows'
        run: cargo test --package windows-tests
        env:
          AGENT_HOOKS_PWSH: powershell.exe

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      - run: .ci/lint
