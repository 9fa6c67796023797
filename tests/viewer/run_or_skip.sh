#!/usr/bin/env bash
# Runs one file of the viewer's tests, or ends with the status that CTest shows as skipped.
set -euo pipefail

skip() {
  echo "Skipped for lack of $1, which tools/check --full installs"
  exit 77
}

cd "$(dirname "$0")"
command -v node >/dev/null || skip Node.js
command -v chromium >/dev/null || skip Chromium
[[ -d node_modules ]] || skip "the npm packages"
exec node "$1"
