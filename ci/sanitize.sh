#!/usr/bin/env bash
# sanitize.sh           the unit tests, damaged files and every command, under ASan and UBSan
# sanitize.sh threads   the parallel code, under TSan
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

need_test_packages "${sanitizer_packages[@]}"

# sanitized FOLDER TARGET FLAGS [CMAKE FLAG...]. Unoptimised, since compiling takes far longer than the tests.
sanitized() {
  build_in "$1" "$2" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Sanitize \
    -DCMAKE_CXX_FLAGS="-O0 -gline-tables-only -fno-sanitize-recover=all $3" "${@:4}"
}

# A sanitizer's own exit status would be 1, which riglint gives for findings.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99:halt_on_error=1

check_memory() {
  for target in riglint riglint_tests; do
    sanitized build-asan $target "-fsanitize=address,undefined,float-cast-overflow -D_GLIBCXX_ASSERTIONS" \
      -DRIGLINT_TESTS=ON
  done
  # Side by side, each with its output in one piece.
  # shellcheck disable=SC2016 # the inner shell expands them
  printf '%s\n' "cd tests/cli && /usr/bin/python3 -B -m unittest test_"{every_command,mutations,compatibility,godot,unity,squash} \
    build-asan/riglint_tests | RIGLINT=$root/build-asan/riglint xargs -d '\n' -n 1 -P "$(nproc)" \
    bash -c 'said=$(eval "$0" 2>&1); status=$?; printf "%s\n%s\n" "$0" "$said"; exit $((status != 0))'
}

check_threads() {
  sanitized build-tsan riglint -fsanitize=thread
  # Files, clips and frames in parallel, with every check and report. TSan needs a fixed memory layout.
  local fixed=(setarch "$(uname -m)" --addr-no-randomize)
  "${fixed[@]}" true 2>/dev/null || fixed=()
  "${fixed[@]}" build-tsan/riglint sample_rigs tests/data/{fbx,gltf,spine} tests/compat/*/rig_2d.json --jobs 4 \
    --select all --curves --fail-on never --format html -o build-tsan/report.html
}

case ${1:-memory} in
  memory) check_memory ;;
  threads) check_threads ;;
  *) echo "usage: ci/sanitize.sh [threads]" >&2 && exit 2 ;;
esac
echo "No sanitizer had anything to say."
