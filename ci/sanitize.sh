#!/usr/bin/env bash
# The unit tests and a round of damaged files under ASan and UBSan, then the parallel code under TSan.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

need_test_packages clang libclang-rt-dev

# sanitized FOLDER TARGET FLAGS [CMAKE FLAG...]. Unoptimised, since compiling takes far longer than the tests.
sanitized() {
  build_in "$1" "$2" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Sanitize \
    -DCMAKE_CXX_FLAGS="-O0 -gline-tables-only -fno-sanitize-recover=all $3" "${@:4}"
}

# cli_tests FOLDER TEST...
cli_tests() { (cd tests/cli && RIGLINT=$root/$1/riglint /usr/bin/python3 -B -m unittest "${@:2}"); }

# A sanitizer's own exit status would be 1, which riglint gives for findings.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99:halt_on_error=1

for target in riglint riglint_tests; do
  sanitized build-asan $target "-fsanitize=address,undefined,float-cast-overflow -D_GLIBCXX_ASSERTIONS" \
    -DRIGLINT_TESTS=ON
done
build-asan/riglint_tests
cli_tests build-asan test_mutations test_compatibility

sanitized build-tsan riglint -fsanitize=thread
# Files, clips and frames in parallel, with every check and report. TSan needs a fixed memory layout.
setarch "$(uname -m)" --addr-no-randomize true 2>/dev/null && fixed=(setarch "$(uname -m)" --addr-no-randomize) ||
  fixed=()
"${fixed[@]}" build-tsan/riglint sample_rigs tests/data/{fbx,gltf,spine} tests/compat/*/rig_2d.json --jobs 4 \
  --select all --curves --fail-on never --format html -o build-tsan/report.html
echo "No sanitizer had anything to say."
