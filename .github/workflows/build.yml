name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo python3 -B packaging/qt_libraries.py
      - run: python packaging/launch.py test -m "slow or not slow"

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An executable needs the glibc of the system that built it, so this one is old.
          - os: ubuntu-22.04
            self-test: xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" ./workbench self-test
          - os: windows-latest
            self-test: ./workbench.exe self-test
          - os: macos-latest
            self-test: '"./Classifier Workbench.app/Contents/MacOS/workbench" self-test'
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo python3 -B packaging/qt_libraries.py
          sudo apt-get install -y xvfb
      - run: python packaging/launch.py build --one-file
      - name: Self-test the executable
        working-directory: dist/classifier-workbench
        run: ${{ matrix.self-test }}
      - uses: actions/upload-artifact@v4
        with:
          name: classifier-workbench-${{ runner.os }}
          path: dist/classifier-workbench-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach the archives to the tag's release
        run: |
          gh release view "$TAG" >/dev/null 2>&1 || gh release create "$TAG" --verify-tag --generate-notes
          gh release upload "$TAG" --clobber dist/*-linux-*.tar.gz dist/*-windows-*.zip dist/*-macos-*.tar.gz
