# shellcheck shell=bash
# Shared by the scripts in this folder. Source it; it changes no directory.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is no Debian or Ubuntu, so nothing was installed. Going on as if these were here: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >/dev/null
}

# Those that the program needs, and any others named.
need_build_packages() {
  local boost=libboost-dev
  if grep -qs bookworm /etc/os-release; then boost=libboost1.81-dev; fi # Debian 12's default is too old
  need_packages g++ cmake ninja-build libcli11-dev nlohmann-json3-dev libfmt-dev libglm-dev libtomlplusplus-dev \
    zlib1g-dev libdraco-dev libmeshoptimizer-dev rapidjson-dev "$boost" "$@"
}

need_test_packages() {
  need_build_packages doctest-dev libpolyclipping-dev python3 python3-jsonschema git "$@"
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
