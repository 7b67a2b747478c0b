#!/usr/bin/env bash
# run.sh RIGLINT: checks the templates for users' CI, and runs the hook through pre-commit.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../../ci/common.sh"
RIGLINT=$(realpath "${1:?usage: run.sh RIGLINT}")
export RIGLINT

need_packages "${template_packages[@]}"

tools=${XDG_CACHE_HOME:-$HOME/.cache}/riglint/actionlint
PATH=$PATH:$tools/bin
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge actionlint >&2
fi
if command -v actionlint >/dev/null; then
  actionlint "$root/ci/templates/github-actions.yml"
else
  echo "Skipped actionlint: neither it nor micromamba, which would install it, is on the PATH." >&2
fi

cd "$root/tests/ci"
PYTHONPATH=$root/tests/cli /usr/bin/python3 -B -m unittest test_templates
