name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: python bootstrap.py test

  freeze:
    strategy:
      fail-fast: false
      matrix:
        # A build runs on no Linux older than the one that made it.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python bootstrap.py develop
      - run: .venv/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}/pyinstaller packaging/pyinstaller.spec
      - run: dist/nightshift/nightshift demo --no-window
      - name: Pack it, since an artifact keeps neither links nor the right to execute
        run: tar -czf "nightshift-$RUNNER_OS.tar.gz" -C dist ${{ runner.os == 'macOS' && 'Nightshift.app' || 'nightshift' }}
      - uses: actions/upload-artifact@v4
        with:
          name: nightshift-${{ runner.os }}
          path: nightshift-*.tar.gz
