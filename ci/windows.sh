#!/usr/bin/env bash
# Cross-builds riglint.exe, packs it into build-windows/packages, and tests the zip under Wine.
set -euo pipefail
source "$(dirname "$0")/common.sh"

need_test_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 dpkg-dev
build_in build riglint # the tests compare the two programs
libraries=$root/build-windows/libraries
"$root/ci/packaging/windows_libraries.sh" "$libraries"
build_in build-windows all -DCMAKE_TOOLCHAIN_FILE="$root/ci/packaging/mingw.cmake" -DRIGLINT_WERROR=ON \
  -DYAML_LIBRARY="$libraries/libyaml.a" -DWEBP_LIBRARY="$libraries/libwebpdecoder.a"

# Such a destructor runs on freed memory under MinGW, and crashes only now and then.
if x86_64-w64-mingw32-nm -A -u "$root/build-windows/src/libriglint_core.a" | grep __cxa_thread_atexit; then
  echo "A thread_local above has a destructor. Use support/thread_scratch.hpp instead." >&2
  exit 1
fi

rm -rf "$root/build-windows/packages"
cpack --config "$root/build-windows/CPackConfig.cmake" >/dev/null

scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export LC_ALL=C.UTF-8 # Wine reads file names and arguments in the locale's encoding
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT # the server of this prefix alone
(cd "$scratch" && cmake -E tar xf "$root"/build-windows/packages/riglint-*.zip)
mkdir "$WINEPREFIX"
wineserver --persistent
wine wineboot --init >"$scratch/boot.log" 2>&1 || { cat "$scratch/boot.log" >&2 && exit 1; }

cd "$root/tests/windows"
RIGLINT_EXE=$(echo "$scratch"/riglint-*/bin/riglint.exe) PYTHONPATH=../cli /usr/bin/python3 -B -m unittest test_windows
