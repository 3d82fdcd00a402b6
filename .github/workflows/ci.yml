name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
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
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-version: 2.9.0-0
      - if: runner.os == 'Linux'
        name: Allow the user namespaces that bubblewrap needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: python bootstrap.py test

  package:
    strategy:
      fail-fast: false
      matrix:
        # A build runs on no Linux or macOS older than the one that made it. docs/install.md names them.
        include:
          - os: ubuntu-24.04
            image: ubuntu:22.04 # For its old glibc.
            programs: .venv/bin
            built: dist/nightshift
            script: linux_archive.py
          - { os: macos-15, programs: .venv/bin, built: dist/Nightshift.app/Contents/MacOS, script: disk_image.py }
          - { os: macos-15-intel, programs: .venv/bin, built: dist/Nightshift.app/Contents/MacOS, script: disk_image.py }
          - { os: windows-latest, programs: .venv/Scripts, built: dist/nightshift, script: windows_installer.py }
    runs-on: ${{ matrix.os }}
    # With no image there is no container. The demo's sandbox needs the privileges.
    container:
      image: ${{ matrix.image }}
      options: --privileged
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - if: matrix.image
        name: Prepare the container for Python
        run: |
          apt-get update -qq
          DEBIAN_FRONTEND=noninteractive apt-get install --yes -qq --no-install-recommends \
            ca-certificates git libexpat1 libreadline8 libsqlite3-0 lsb-release
          # The runner's own copies of Python are built for its newer glibc.
          echo "AGENT_TOOLSDIRECTORY=/opt/tools" >> "$GITHUB_ENV"
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - if: github.ref_type == 'tag'
        name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import nightshift_desktop as app; print(app.__version__, end="")')"
      - if: runner.os == 'Windows'
        run: choco install nsis --version 3.11.0 --yes --no-progress
      - run: python bootstrap.py develop
      - run: ${{ matrix.programs }}/pyinstaller packaging/pyinstaller.spec
      - run: ${{ matrix.built }}/nightshift demo --no-window
      - run: python packaging/${{ matrix.script }} --output downloads
      - uses: actions/upload-artifact@v7
        with:
          name: nightshift-${{ matrix.os }}
          path: downloads/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum nightshift-* > SHA256SUMS
      - name: Attach them to a draft, for a person to try and then publish
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes nightshift-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
