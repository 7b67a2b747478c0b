#!/usr/bin/env bash
# conform.sh RIGLINT: holds the program against the independent values in ../shared.
set -euo pipefail
source "$(dirname "$0")/common.sh"

tools=$root/../shared/tools
need_packages python3-numpy git

# This reference was posed by a player that ignores KHR_animation_pointer, so it shows the keyed nodes at rest.
wrong_reference='^FAIL poses gltf gltf/blender-io/24_animation_pointer\.gltf: '
said=$(/usr/bin/python3 "$tools/conform" "$1") || true
echo "$said"
if grep -v "$wrong_reference" <<<"$said" | grep -qvE '^[1-9][0-9]* passed, [01] failed$'; then exit 1; fi
echo "The one case that may fail, 24_animation_pointer.gltf, has a wrong reference."

/usr/bin/python3 -B "$tools/accept" "$1" verdicts engines diff fix motion projects
