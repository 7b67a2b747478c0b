#!/usr/bin/env bash
# fuzz.sh [SECONDS [FUZZER...]]: runs each fuzzer in turn under ASan and UBSan; by default all, for ten minutes.
# Corpora grow in build-fuzz/corpus, and inputs that break riglint land in build-fuzz/found. To see one again, run
# `build-fuzz/riglint_fuzz FILE`, with RIGLINT_FUZZ_TARGET set as below. Once it is mended, put it in that target's folder
# under tests/fuzz/found, which the unit tests replay.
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
mkdir -p build-fuzz/found

status=0
for name in "${fuzzers[@]}"; do
  case $name in
    godot | unity | json | config | baseline | report) target=$name ;;
    *) target=rig ;;
  esac
  echo "== $name"
  RIGLINT_FUZZ_TARGET=$target build-fuzz/riglint_fuzz "build-fuzz/corpus/$name" -dict="build-fuzz/corpus/$name.dict" \
    -artifact_prefix="build-fuzz/found/$name-" -max_total_time="$seconds" -max_len=16384 -timeout=20 \
    -rss_limit_mb=2048 -verbosity=0 -print_final_stats=1 || status=1
done
exit $status
