#!/usr/bin/env bash
# Packs ./build into build/packages, and tries each way of installing. It installs riglint nowhere for good.
set -euo pipefail
source "$(dirname "$0")/common.sh"

need_build_packages dpkg-dev file git python3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

die() { echo "package.sh: $*" >&2 && exit 1; }

# exits_with STATUS COMMAND...: runs it, with all that it prints in said.txt.
exits_with() {
  local status=0
  "${@:2}" >said.txt 2>&1 || status=$?
  ((status == $1)) || die "${*:2} exited with $status, not $1: $(cat said.txt)"
}

# try_repair RIGLINT FOLDER /FILE: in a copy of the folder, the file has an error that is repaired in place.
try_repair() {
  rm -rf art
  cp -r "$2" art
  exits_with 1 "$1" "art$3" --format concise
  grep -qE '^art.*:[0-9]+:[0-9]+: error\[' said.txt || die "$1 did not name the error in $2: $(cat said.txt)"
  exits_with 0 "$1" probe "art$3"
  exits_with 0 "$1" fix "art$3" --in-place --format markdown
  grep -qF '**repaired:**' said.txt || die "$1 did not repair $2: $(cat said.txt)"
  exits_with 0 "$1" "art$3"
}

# try_installed PREFIX: what a new user does first.
try_installed() {
  local riglint=$1/bin/riglint samples=$1/share/riglint/sample_rigs file
  for file in riglint/schemas/{rig,probe}.schema.json riglint/templates/github-actions.yml doc/riglint/docs/installing.md doc/riglint/sample_rigs/README.md \
    'doc/riglint/@(LICENSE|copyright)' \
    'man/man1/riglint.1*' bash-completion/completions/riglint 'zsh/*/_riglint' fish/vendor_completions.d/riglint.fish; do
    compgen -G "$1/share/$file" >/dev/null || die "$1 lacks share/$file"
  done
  exits_with 0 "$riglint" "$samples/glb/hero_fixed.glb"
  exits_with 1 "$riglint" "$samples/glb/hero.glb"
  grep -q shear said.txt || die "$riglint did not name the shear"
  rm -f report.html fixed.glb
  exits_with 0 "$riglint" fix "$samples/glb/hero.glb" -o fixed.glb
  exits_with 0 "$riglint" fixed.glb
  exits_with 1 "$riglint" diff "$samples/glb/hero.glb" fixed.glb
  grep -q 'mended.*shear' said.txt || die "$riglint did not see its own repair"
  exits_with 1 "$riglint" "$samples/glb/hero.glb" --format html -o report.html
  grep -qi '<!doctype html>' report.html || die "$riglint wrote no page"
  grep -q hero.glb report.html || die "$riglint wrote a page without the rig"
  try_repair "$riglint" "$samples/godot" /idle_creeps.tscn
  try_repair "$riglint" "$samples/unity" /Assets/creeps/Hero.prefab
  try_repair "$riglint" "$scratch/fbx" /hero.fbx
}

try_deb() {
  echo "The .deb"
  dpkg-deb --field "$1" Depends | grep libstdc++ || die "the .deb does not name its libraries"
  exits_with 0 apt-get install --simulate --no-install-recommends "$1"
  # A root of its own leaves this machine's packages alone. apt has just checked the dependencies.
  mkdir -p deb/var/lib/dpkg
  exits_with 0 env PATH="$PATH:/usr/sbin:/sbin" dpkg --root="$scratch/deb" --log=/dev/null --force-not-root \
    --force-depends --install "$1"
  try_installed "$scratch/deb/usr"
}

try_tarball() {
  echo "The tarball"
  mkdir "tar ball"
  tar -xf "$1" -C "tar ball" --strip-components=1
  try_installed "$scratch/tar ball"
  # This machine has every library, so ask the loader which ones it would take from it.
  ldd "tar ball/bin/riglint" >said.txt
  ! grep -vE "/tar ball/|linux-vdso|/ld-linux|lib(c|m|z|gcc_s|stdc\+\+|pthread)\.so" said.txt ||
    die "the tarball needs the libraries above"
}

# One quick build proves both that the commit is whole, and that Spine can be left out.
try_clone() {
  echo "A clone of the last commit, without Spine"
  git clone --quiet "file://$root" clone
  cmake -S clone -B clone/build -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0 \
    -DRIGLINT_SPINE=OFF -DRIGLINT_WERROR=ON >/dev/null
  cmake --build clone/build --parallel "$(nproc)"
  cmake --install clone/build --prefix "$scratch/installed" >/dev/null
  rm -rf clone
  try_installed "$scratch/installed"
  exits_with 2 installed/bin/riglint "$root/tests/data/spine/stretchy_arm.json"
  grep -q 'built without the Spine reader' said.txt || die "a Spine file was not refused clearly: $(cat said.txt)"
}

shopt -s extglob
mkdir fbx
PYTHONPATH=$root/tests/formats/fbx /usr/bin/python3 -B -c \
  'import maya_rig; open("fbx/hero.fbx", "wb").write(maya_rig.Character(inherit=1).fbx().binary())'
build_in build all
rm -rf "$root/build/packages"
cpack --config "$root/build/CPackConfig.cmake" -G 'DEB;TGZ' >/dev/null
try_deb "$root"/build/packages/riglint_*.deb
try_tarball "$root"/build/packages/riglint-*.tar.gz
try_clone
