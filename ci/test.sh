#!/usr/bin/env bash
# Installs what is missing, builds, and runs the unit and end-to-end tests. Arguments go to CMake.
set -euo pipefail
source "$(dirname "$0")/common.sh"

need_test_packages "${end_to_end_packages[@]}"
need_fbx_sdk || echo "The tests that load FBX with Autodesk's SDK will be skipped." >&2
build_in build all -DRIGLINT_TESTS=ON "$@"
ctest --test-dir "$root/build" --output-on-failure --parallel "$(nproc 2>/dev/null || echo 2)"
