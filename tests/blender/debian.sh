#!/usr/bin/env bash
# debian.sh RELEASE BUILD_DIR [FOLDER]: run.sh on the Blender of another Debian, which it installs in FOLDER and keeps
# there: 4.3 for trixie, and the newest for sid. Needs root, for debootstrap and chroot.
set -euo pipefail
usage="usage: tests/blender/debian.sh trixie|sid BUILD_DIR [FOLDER]"
release=${1:?$usage}
build=$(cd "${2:?$usage}" && pwd)
system=${3:-$build/debian-$release}
# shellcheck source=common.sh
source "$(dirname "$0")/../../ci/common.sh"
inside() { in_debian "$system" "$@"; }

if [[ ! -x $system/usr/bin/apt-get || -d $system/debootstrap ]]; then make_debian "$release" "$system"; fi
packages=(blender python3-numpy python3-requests python3-cattr git)
if ! inside dpkg-query -W "${packages[@]}" >/dev/null 2>&1; then
  apt-config dump Acquire::Check-Valid-Until >"$system/etc/apt/apt.conf.d/riglint"
  inside apt-get update -qq
  inside DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi

# The program takes its own libraries along, but for the C and C++ runtimes, whose later versions serve.
copy=$system/opt/riglint
rm -rf "$copy"
mkdir -p "$copy"/{lib,shared,project/{build,ci,tests}}
cp "$build"/{riglint,riglint-blend,riglint_blender.zip} "$copy/project/build"
cp "$root/ci/common.sh" "$copy/project/ci"
cp -r "$root/tests/blender" "$copy/project/tests"
if [[ -d $root/../shared/tools ]]; then cp -r "$root/../shared/tools" "$copy/shared"; fi
ldd "$build/riglint" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|z|stdc\+\+|gcc_s)\./ { print $3 }' | xargs -r cp -t "$copy/lib"
echo /opt/riglint/lib >"$system/etc/ld.so.conf.d/riglint.conf"
inside ldconfig
inside BLENDER=/usr/bin/blender /opt/riglint/project/tests/blender/run.sh /opt/riglint/project/build
