name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    # Nobody has run Ossa on macOS or Windows yet, so a failure there blocks no change.
    continue-on-error: ${{ matrix.os != 'ubuntu-latest' }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - uses: ilammy/msvc-dev-cmd@v1
        if: runner.os == 'Windows'
      - name: Choose the cache folder
        shell: bash
        run: echo "OSSA_DEV_CACHE=$RUNNER_TEMP/ossa-dev" >> "$GITHUB_ENV"
      - name: Keep compiled objects and lint results
        uses: actions/cache@v4
        with:
          path: |
            ${{ runner.temp }}/ossa-dev/ccache
            ${{ runner.temp }}/ossa-dev/tidy
          key: ${{ matrix.os }}-${{ github.sha }}
          restore-keys: ${{ matrix.os }}-
      - name: Demo
        run: python x demo
      - name: Lint and test
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Package
        run: python x package
      - uses: actions/upload-artifact@v4
        with:
          name: ossa-${{ matrix.os }}
          path: dist/
