name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: sudo packaging/linux.sh
      - uses: actions/upload-artifact@v4
        with:
          name: vclass-linux
          path: dist/*.deb
          if-no-files-found: error

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, platform: macOS }
          - { runner: windows-2022, platform: windows }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: |
          pip install "briefcase==0.4.7" uv
          mkdir -p build
          uv export --quiet --frozen --all-extras --no-hashes --no-emit-project -o build/constraints.txt
          briefcase create ${{ matrix.platform }} --no-input
          briefcase build ${{ matrix.platform }} --no-input
          briefcase package ${{ matrix.platform }} --no-input --adhoc-sign
      - uses: actions/upload-artifact@v4
        with:
          name: vclass-${{ matrix.platform }}
          path: dist/*
          if-no-files-found: error
