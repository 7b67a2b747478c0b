#!/usr/bin/env bash
# Tests the add-on's zip and riglint-blend from a build folder. Installs Debian's Blender, unless BLENDER
# names another.
set -euo pipefail
build=$(cd "${1:?usage: tests/blender/run.sh BUILD_DIR}" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=common.sh
source "$here/../../ci/common.sh"
need_packages "${blender_packages[@]}"
blender=$(command -v "${BLENDER:-blender}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Blender's folder comes early, because a distribution's Blender takes the first Python on PATH for its own.
PATH=$build:$(dirname "$blender"):$PATH
export BLENDER=$blender RIGLINT_BUILD=$build RIGLINT_SCRATCH=$scratch PYTHONDONTWRITEBYTECODE=1
export BLENDER_USER_CONFIG=$scratch/user/config BLENDER_USER_SCRIPTS=$scratch/user/scripts
mkdir -p "$BLENDER_USER_CONFIG" "$BLENDER_USER_SCRIPTS"

"$blender" --background --factory-startup -noaudio --python-exit-code 1 --python "$here/addon_tests.py" >/dev/null
"$blender" --background --factory-startup -noaudio --python-exit-code 1 --python "$here/by_hand_tests.py" >/dev/null
python3 "$here/headless_tests.py"

accept=$root/../shared/tools/accept
if [[ -f $accept ]]; then
  suites=(blender)
  if [[ $("$blender" --version) == *"Blender 5."* ]]; then suites+=(blender5); fi
  /usr/bin/python3 "$accept" "$build/riglint" "${suites[@]}"
else
  echo "Skipped the acceptance suite: it is not at ../shared."
fi
