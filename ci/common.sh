# shellcheck shell=bash
# Shared by the scripts in this folder. Source it; it changes no directory.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Whether dpkg's or apt's version of a package, which may be none, is at least the one given.
is_new_enough() { [[ -n $1 && $1 != '(none)' ]] && dpkg --compare-versions "${1#*:}" ge "$2"; }

# Installs those of the named Debian packages that are missing. NAME=VERSION asks for that version or a later one.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is no Debian or Ubuntu, so nothing was installed. Going on as if these were here: $*" >&2
    return
  fi
  local missing=() lacking=() as_root=() wanted name least found
  for wanted in "$@"; do
    IFS='=' read -r name least <<<"$wanted"
    found=$(dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$name" 2>/dev/null | sed -n '1s/^installed //p') || true
    is_new_enough "$found" "${least:-0}" || missing+=("$wanted")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]%=*}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  for wanted in "${missing[@]}"; do
    IFS='=' read -r name least <<<"$wanted"
    found=$(LC_ALL=C apt-cache policy "$name" | sed -n '0,/Candidate:/s/^ *Candidate: //p')
    is_new_enough "$found" "${least:-0}" || lacking+=("$name${least:+ $least or later}; it has ${found:-(none)}")
  done
  if ((${#lacking[@]} > 0)); then
    echo "Nothing was installed. riglint is tried on Debian 12 and 13, and this system lacks:" >&2
    printf '  %s\n' "${lacking[@]/(none)/none}" >&2
    return 1
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]%=*}" >/dev/null
}

# Those that the program needs, and any others named.
need_build_packages() {
  local boost=libboost-dev
  if grep -qs bookworm /etc/os-release; then boost=libboost1.81-dev; fi # Debian 12's default is too old
  need_packages g++=12 cmake=3.20 ninja-build libcli11-dev nlohmann-json3-dev libfmt-dev libglm-dev libtomlplusplus-dev \
    zlib1g-dev libdraco-dev libmeshoptimizer-dev rapidjson-dev libutf8proc-dev libstb-dev libyaml-dev libxxhash-dev \
    libwebp-dev "$boost=1.78" "$@"
}

# What each script needs beyond those. The lists are here so that .ci/run can install them all at once.
test_packages=(doctest-dev libpolyclipping-dev python3 python3-jsonschema git)
end_to_end_packages=(cmark-gfm gltfpack zsh fish man-db locales)
lint_packages=(clang-format clang-tidy flake8 mypy python3-numpy shellcheck git)
sanitizer_packages=(clang libclang-rt-dev)
conform_packages=(python3-numpy git)
template_packages=(git pre-commit shellcheck python3-jsonschema python3-yaml)
# Debian's are not needed where BLENDER or CHROMIUM names another program, or Node.js came another way.
blender_packages=(python3-numpy git)
[[ -n ${BLENDER:-} ]] || blender_packages+=(blender)
browser_packages=()
[[ -n ${CHROMIUM:-} ]] || browser_packages+=(chromium fonts-dejavu-core)
command -v npm >/dev/null || browser_packages+=(nodejs npm)

need_test_packages() { need_build_packages "${test_packages[@]}" "$@"; }

need_ci_packages() {
  need_packages "${end_to_end_packages[@]}" "${lint_packages[@]}" "${sanitizer_packages[@]}" "${conform_packages[@]}" \
    "${template_packages[@]}" "${blender_packages[@]}" "${browser_packages[@]}"
}

# Sets FBX2GLTF, unless it is set, to a converter that holds Autodesk's FBX SDK. Fails where there is no build of it.
need_fbx_sdk() {
  [[ -z ${FBX2GLTF:-} ]] || return 0
  local version=0.9.7 program=package/bin/Linux/FBX2glTF
  local folder=$root/build-fbx-sdk/$version
  if [[ $(uname -sm) != 'Linux x86_64' ]]; then
    echo "Autodesk's FBX SDK was not installed: the npm package fbx2gltf has it only for x86-64 Linux." >&2
    return 1
  fi
  if [[ ! -x $folder/$program ]]; then
    command -v npm >/dev/null || need_packages nodejs npm || return 1
    echo "Installing fbx2gltf $version" >&2
    mkdir -p "$folder"
    # Only the program is wanted, and none of the packages that the script round it needs.
    (cd "$folder" && npm pack --silent "fbx2gltf@$version" >/dev/null && tar -xzf "fbx2gltf-$version.tgz" "$program" &&
      rm "fbx2gltf-$version.tgz" && chmod +x "$program") || return 1
  fi
  export FBX2GLTF=$folder/$program
}

# build_in FOLDER TARGET [CMAKE FLAG...]: configures and builds, with all output on standard error.
build_in() {
  local folder=$root/$1 target=$2 fresh=()
  shift 2
  # A folder that someone has set up by hand keeps its generator and its kind of build.
  [[ -f $folder/CMakeCache.txt ]] || fresh=(-G Ninja -DCMAKE_UNITY_BUILD=ON)
  cmake -S "$root" -B "$folder" "${fresh[@]}" "$@" --log-level=WARNING >/dev/null
  cmake --build "$folder" --target "$target" --parallel "$(nproc 2>/dev/null || echo 2)" >&2
}

# make_debian SUITE FOLDER: the least that debootstrap installs, from this system's mirror.
make_debian() {
  local mirror
  need_packages debootstrap
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
  debootstrap --variant=minbase "$1" "$2" "${mirror:?apt knows no Debian mirror; run apt-get update}" >&2
}

# in_debian FOLDER COMMAND...
in_debian() { chroot "$1" env -i PATH=/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 "${@:2}"; }
