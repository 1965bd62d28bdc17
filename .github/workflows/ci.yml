name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  full:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run --full
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: fuzz-findings
          path: .fuzz/findings
          include-hidden-files: true
          if-no-files-found: ignore
