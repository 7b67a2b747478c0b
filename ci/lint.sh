#!/usr/bin/env bash
# The formatters and linters. Needs the build folder that test.sh makes.
set -euo pipefail
source "$(dirname "$0")/common.sh"
cd "$root"

need_packages "${lint_packages[@]}"

echo "clang-format"
git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
echo "shellcheck"
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=ci
shellcheck --shell=bash build/manual/riglint
echo "flake8"
git ls-files -z '*.py' integrations/blender/riglint-blend | xargs -0 /usr/bin/python3 -m flake8
echo "mypy"
git ls-files -z '*.py' integrations/blender/riglint-blend ':!tests' |
  xargs -0 /usr/bin/python3 -m mypy --config-file ci/mypy.ini
echo "layers"
/usr/bin/python3 ci/check_layers.py
echo "clang-tidy"
# Most of its time goes on the libraries' headers, so templates that nothing uses are left unparsed. The units with
# the most sources go first, so that no long one is left for the end.
/usr/bin/python3 -c 'import json, os, sys
units = sorted((unit["file"] for unit in json.load(sys.stdin)), key=lambda file: ("/Unity/" in file, os.path.getsize(file)))
print(*reversed(units), sep="\0", end="")' <build/compile_commands.json |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --config-file .clang-tidy --quiet --extra-arg=-Qunused-arguments \
    --extra-arg=-fdelayed-template-parsing 2>&1 | { grep -v ' generated\.$' || true; }
