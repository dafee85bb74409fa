#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
export PATH="$HOME/.cargo/bin:$PATH"

if ! command -v cargo > /dev/null; then
    apt-get update
    apt-get install -y build-essential curl
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
fi
# One job at a time, lightly optimised, keeps the build within a small container's memory.
CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install --locked --jobs 1 --path kit/kit/c4-cli --root . --target-dir build
rm -rf build
cargo fetch --locked --manifest-path course/Cargo.toml
