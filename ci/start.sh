#!/usr/bin/env bash
# Installs what is missing, builds build/riglint, and lints the paths given, or else a sample.
set -euo pipefail
source "$(dirname "$0")/common.sh"

# shellcheck disable=SC2119
need_build_packages
build_in build all
(($# == 0)) || exec "$root/build/riglint" "$@"
cd "$root"
# The sample has a fault on purpose, which is no failure of the set-up.
exec build/riglint --fail-on never sample_rigs/glb/hero.glb
