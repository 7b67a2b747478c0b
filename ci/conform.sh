#!/usr/bin/env bash
# conform.sh RIGLINT: holds the program against the independent values in ../shared.
set -euo pipefail
source "$(dirname "$0")/common.sh"

tools=$root/../shared/tools
need_packages "${conform_packages[@]}"
need_fbx_sdk

status=0
/usr/bin/python3 -B "$tools/conform" "$1" || status=1
/usr/bin/python3 -B "$tools/accept" "$1" verdicts engines diff fix proof fbx_fix motion projects quiet gate accidents \
  godot_import godot unity squash text || status=1
exit $status
