#!/usr/bin/env bash
# run.sh RIGLINT: lints the HTML report's page, styles and script, then tests the report in headless Chromium.
# Installs Debian's Chromium, unless CHROMIUM names another, and its Node.js if there is none.
set -euo pipefail
RIGLINT=$(realpath "${1:?usage: run.sh RIGLINT}")
export RIGLINT
cd "$(dirname "$0")/../.."

# shellcheck source=common.sh
source ci/common.sh
need_packages "${browser_packages[@]}"

if ! cmp -s tests/browser/package-lock.json tests/browser/node_modules/installed-lock.json; then
  npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund
  cp tests/browser/package-lock.json tests/browser/node_modules/installed-lock.json
fi
tools=tests/browser/node_modules/.bin
$tools/eslint --config tests/browser/eslint.config.js --max-warnings 0 src/report/html tests/browser
$tools/html-validate --config tests/browser/html-validate.json src/report/html/*.html
node --test --test-concurrency=1 tests/browser/*.test.js
