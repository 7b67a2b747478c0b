#!/usr/bin/env bash
# windows_libraries.sh FOLDER: builds there the static libraries that Debian has no MinGW package of, from
# Debian's source packages. apt gets lists of its own, so that the system's sources stay as they are.
set -euo pipefail
toolchain=$(realpath "$(dirname "$0")/mingw.cmake")
mkdir -p "${1:?usage: windows_libraries.sh FOLDER}"
cd "$1"
[[ -f libyaml.a && -f libwebpdecoder.a ]] && exit

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial"
# shellcheck disable=SC2016 # apt expands them
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Label: Debian' 'Identifier: Packages' |
  sort -u >"$scratch/sources.list"
own_apt=(apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch" -o APT::Sandbox::User="$(id -un)")
"${own_apt[@]}" update

# build_library PACKAGE TARGET [CMAKE FLAG...]
build_library() {
  (cd "$scratch" && "${own_apt[@]}" source "$1" >/dev/null)
  cmake -S "$scratch/$1"-*/ -B "$scratch/built/$1" -G Ninja -DCMAKE_TOOLCHAIN_FILE="$toolchain" -DCMAKE_BUILD_TYPE=Release \
    -DBUILD_SHARED_LIBS=OFF -Wno-deprecated "${@:3}" >/dev/null
  cmake --build "$scratch/built/$1" --target "$2" >/dev/null
  cp "$scratch/built/$1/lib$2.a" .
}

build_library libyaml yaml -DBUILD_TESTING=OFF
build_library libwebp webpdecoder -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX}=OFF \
  -DWEBP_ENABLE_SIMD=OFF -DWEBP_USE_THREAD=OFF
