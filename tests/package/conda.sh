#!/usr/bin/env bash
# Follows the recipe in docs/building.md for a build with no root, and runs what it installs.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
source "$checkout/tests/package/expectations.sh"

# Prints the first block of shell under the recipe's heading.
# shellcheck disable=SC2016  # The backticks are Markdown's.
recipe() {
  sed -n '/^## With no root$/,/^```$/p' "$checkout/docs/building.md" | sed '1,/^```sh$/d; $d'
}

if (($# != 1)) || [[ $1 == -* ]]; then
  echo "Usage: $0 FOLDER, which stands in for your home. It builds in build-conda/." >&2
  exit 2
fi
((EUID != 0)) || fail "run this as a user who is not root"
mkdir -p "$1/job"
HOME=$(realpath "$1")

cd "$checkout"
eval "$(recipe)"

for program in tagflow-mjpeg tagflow mpirun g++; do
  [[ $(command -v "$program") == "$HOME"/* ]] || fail "the recipe gave no $program"
done
cd "$HOME/job"
"$checkout/tests/package/main_job.sh" tagflow-mjpeg mpirun --oversubscribe
"$checkout/tests/package/own_programs.sh" mpirun --oversubscribe
echo "The recipe works, with $(mpirun --version | sed -n 1p) and $(g++ --version | sed -n 1p)."
