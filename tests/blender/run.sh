#!/usr/bin/env bash
# Tests the add-on's zip and riglint-blend from a build folder. Needs Blender and its NumPy.
set -euo pipefail
build=$(cd "${1:?usage: tests/blender/run.sh BUILD_DIR}" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
blender=$(command -v "${BLENDER:-blender}") || {
  echo "Blender was not found. On Debian: apt-get install blender python3-numpy" >&2
  exit 2
}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Blender's folder comes early, because a distribution's Blender takes the first Python on PATH for its own.
PATH=$build:$(dirname "$blender"):$PATH
export BLENDER=$blender RIGLINT_BUILD=$build RIGLINT_SCRATCH=$scratch PYTHONDONTWRITEBYTECODE=1
export BLENDER_USER_CONFIG=$scratch/user/config BLENDER_USER_SCRIPTS=$scratch/user/scripts
mkdir -p "$BLENDER_USER_CONFIG" "$BLENDER_USER_SCRIPTS"

"$blender" --background --factory-startup -noaudio --python-exit-code 1 --python "$here/addon_tests.py" >/dev/null
python3 "$here/headless_tests.py"
