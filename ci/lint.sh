#!/usr/bin/env bash
# The formatters and linters. Needs the build folder that test.sh makes.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

need_packages clang-format clang-tidy flake8 mypy python3-numpy shellcheck git

echo "clang-format"
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
echo "shellcheck"
git ls-files -z '*.sh' '*.bash' .ci/run | xargs -0 shellcheck --external-sources --source-path=ci
echo "flake8"
git ls-files -z '*.py' integrations/blender/riglint-blend | xargs -0 /usr/bin/python3 -m flake8
echo "mypy"
git ls-files -z '*.py' integrations/blender/riglint-blend ':!tests' |
  xargs -0 /usr/bin/python3 -m mypy --config-file ci/mypy.ini
echo "layers"
/usr/bin/python3 ci/check_layers.py
echo "clang-tidy"
/usr/bin/python3 -c 'import json, sys; print(*(unit["file"] for unit in json.load(sys.stdin)), sep="\0", end="")' \
  <build/compile_commands.json |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --config-file .clang-tidy --quiet 2>&1 |
  { grep -v ' generated\.$' || true; }
