#!/usr/bin/env bash
# fuzz.sh [SECONDS [FUZZER...]]: runs fuzzers under ASan and UBSan, one to a core; by default all, for ten minutes each.
# Corpora grow in build-fuzz/corpus, logs stay in build-fuzz/logs, and inputs that break riglint land in
# build-fuzz/found. To see one again, run `build-fuzz/riglint_fuzz FILE`, with RIGLINT_FUZZ_TARGET set as below. Once it
# is mended, put it in that target's folder under tests/fuzz/found, which the unit tests replay.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

seconds=${1:-600}
fuzzers=("${@:2}")
((${#fuzzers[@]} > 0)) || fuzzers=(gltf fbx-binary fbx-ascii spine native godot unity json config baseline report)

need_test_packages "${sanitizer_packages[@]}"
# Tracing every comparison slows the simulation's inner loops; the dictionaries stand in for it.
build_in build-fuzz riglint_fuzz -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Fuzz -DRIGLINT_TESTS=ON \
  -DRIGLINT_FUZZ=ON -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
-fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize-coverage=trace-cmp"
/usr/bin/python3 -B tests/fuzz/make_seeds.py build-fuzz/corpus
mkdir -p build-fuzz/found build-fuzz/logs

# fuzz SECONDS FUZZER: prints its log when it ends, whole.
fuzz() {
  local name=$2 corpus=build-fuzz/corpus/$2 log=build-fuzz/logs/$2.log target=rig status=0
  case $name in
    godot | unity | json | config | baseline | report) target=$name ;;
  esac
  echo "== $name" >"$log"
  RIGLINT_FUZZ_TARGET=$target build-fuzz/riglint_fuzz "$corpus" -dict="$corpus.dict" -max_len="$(<"$corpus.max_len")" \
    -artifact_prefix="build-fuzz/found/$name-" -max_total_time="$1" -timeout=20 -rss_limit_mb=2048 -verbosity=0 \
    -print_funcs=0 -print_final_stats=1 >>"$log" 2>&1 || status=1
  ((status == 0)) || echo "== $name FAILED" >>"$log"
  flock build-fuzz/logs cat "$log"
  return $status
}
export -f fuzz
printf '%s\n' "${fuzzers[@]}" | xargs -n 1 -P "$(nproc)" bash -c 'fuzz "$@"' fuzz "$seconds"
