#!/usr/bin/env bash
# bare.sh SUITE [FOLDER]: runs the README's two set-up commands on the last commit, in a new Debian such as bookworm
# or trixie. The system is made in FOLDER, which must not exist. Needs root, for debootstrap and chroot.
set -euo pipefail
source "$(dirname "$0")/common.sh"
suite=${1:?usage: ci/bare.sh SUITE [FOLDER]}
system=${2:-$root/build-$suite}

[[ ! -e $system ]] || { echo "$system exists, and so is not bare; remove it first." >&2 && exit 2; }
make_debian "$suite" "$system"
git -C "$root" archive --prefix=riglint/ HEAD | tar -x -C "$system/root"
in_debian "$system" /root/riglint/ci/start.sh
in_debian "$system" /root/riglint/ci/test.sh
