#!/usr/bin/env bash
# What a release must pass besides .ci/run. Each of these builds src/ again, so no change waits for them.
# The packages are left in build/packages and build-windows/packages.
set -euo pipefail
cd "$(dirname "$0")"

./package.sh
./windows.sh
./sanitize.sh threads
