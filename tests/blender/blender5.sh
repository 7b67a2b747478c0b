#!/usr/bin/env bash
# blender5.sh BUILD_DIR [FOLDER]: run.sh on Blender 5. That is the one that BLENDER names, which must be able to
# run BUILD_DIR/riglint; or else Debian sid's, by debian.sh.
set -euo pipefail
build=${1:?usage: [BLENDER=PROGRAM] tests/blender/blender5.sh BUILD_DIR [FOLDER]}
here=$(dirname "$0")
if [[ -z ${BLENDER:-} ]]; then exec "$here/debian.sh" sid "$@"; fi
if [[ $("$BLENDER" --version) != *"Blender 5."* ]]; then
  echo "$BLENDER is not Blender 5." >&2
  exit 2
fi
exec "$here/run.sh" "$build"
