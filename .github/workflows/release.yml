# Pushing a tag such as v0.2.0 builds and tests a wheel and a `c4` binary for each system, and
# attaches them to a draft release. Nothing is public until somebody publishes that draft.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: linux-arm64, runner: ubuntu-24.04-arm }
          - { system: macos-x86_64, runner: macos-15-intel }
          - { system: macos-arm64, runner: macos-15 }
          - { system: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95

      - name: Check that the tag names the version
        run: |
          version="$(cargo pkgid --package c4-python | sed 's/.*[#@]//')"
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but Cargo.toml has version $version." >&2
            exit 1
          fi

      - name: Build the wheel
        run: |
          export MATURIN_PEP517_ARGS=--locked
          case "$RUNNER_OS" in
            # For glibc 2.17 and later. maturin fails if either half needs more.
            Linux) MATURIN_PEP517_ARGS+=' --zig --compatibility manylinux2014' ;;
            # So that c4.exe needs no Visual C++ runtime.
            Windows) export RUSTFLAGS='-C target-feature=+crt-static' ;;
          esac
          python -m pip wheel --no-deps --wheel-dir dist ./kit/c4-python

      - name: Test the wheel, and pack its command as a download of its own
        run: |
          python -m venv target/environment
          programs=target/environment/bin
          if [ "$RUNNER_OS" = Windows ]; then programs=target/environment/Scripts; fi
          "$programs/python" -m pip install dist/*.whl -r kit/c4-python/tests/requirements.txt
          "$programs/python" -m pytest kit/c4-python/tests

          name="c4-$GITHUB_REF_NAME-$SYSTEM"
          mkdir "target/$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp LICENSE "$programs/c4.exe" "target/$name"
            python -m zipfile --create "dist/$name.zip" "target/$name"
          else
            cp LICENSE "$programs/c4" "target/$name"
            tar --create --gzip --file "dist/$name.tar.gz" --directory target "$name"
          fi

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: dist/
          if-no-files-found: error

  draft:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: List the checksums
        working-directory: dist
        run: sha256sum -- c4* > SHA256SUMS
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "$GITHUB_REF_NAME" --notes 'See CHANGELOG.md.'
