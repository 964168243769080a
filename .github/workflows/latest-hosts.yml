# Runs the live suite on the newest release of each host, to find what has changed since the pinned one.
name: latest hosts

on:
  workflow_dispatch:
  schedule:
    - cron: '23 5 * * 1'

permissions:
  contents: read

jobs:
  live:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: rustup default 1.95.0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      # Ubuntu names the program `fdfind`.
      - run: |
          sudo apt-get update
          sudo apt-get install --yes ripgrep fd-find
          sudo ln -s /usr/bin/fdfind /usr/local/bin/fd
      # The suite makes a network namespace, which Ubuntu allows only to root by default.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: tests/live/run --latest
