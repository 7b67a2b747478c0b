#!/usr/bin/env bash
# run.sh BUILD_DIR [TEST...]: holds riglint against the real Godot 4. It is run by hand, since Debian has Godot only
# in sid, which changes daily.
# GODOT names an editor to use. Without it, this installs sid in BUILD_DIR/sid and keeps it there, which needs root.
# MODELS may name more GLB and FBX files to try, between colons. They are copied first.
set -euo pipefail
build=$(cd "${1:?usage: tests/godot/run.sh BUILD_DIR [TEST...]}" && pwd)
# shellcheck source=common.sh
source "$(dirname "$0")/../../ci/common.sh"
need_packages python3-jsonschema python3-numpy

if [[ -z ${GODOT:-} ]]; then
  system=$build/sid
  if [[ ! -x $system/usr/bin/apt-get || -d $system/debootstrap ]]; then make_debian sid "$system"; fi
  if ! in_debian "$system" dpkg-query -W godot >/dev/null 2>&1; then
    apt-config dump Acquire::Check-Valid-Until >"$system/etc/apt/apt.conf.d/as-on-the-host"
    in_debian "$system" apt-get update -qq
    in_debian "$system" DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends godot >/dev/null
  fi
  # The mounts are the process's own, and end with it. The tests keep their projects in /tmp.
  export TMPDIR=/tmp GODOT=$build/godot-in-sid GODOT_SYSTEM=$system
  cat >"$GODOT" <<'SCRIPT'
#!/bin/sh
exec unshare --mount sh -ec 'for each in tmp dev proc; do mount --rbind "/$each" "$GODOT_SYSTEM/$each"; done
exec chroot "$GODOT_SYSTEM" env PATH=/usr/bin:/usr/games godot "$@"' - "$@"
SCRIPT
  chmod +x "$GODOT"
fi

"$GODOT" --headless --version
cd "$root/tests/godot"
RIGLINT=$build/riglint PYTHONPATH=$root/tests/cli /usr/bin/python3 -B -m unittest -v "${@:2}"
