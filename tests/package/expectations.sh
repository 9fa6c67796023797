# shellcheck shell=bash
# The checks that the scripts of this folder share.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect_equal WHAT ACTUAL EXPECTED
expect_equal() {
  diff <(echo "$3") <(echo "$2") || fail "$1: expected (<) and actual (>) differ"
}

# Runs a build of apps/examples/squares.cpp, alone and on two ranks of `mpirun`.
# shellcheck disable=SC2154  # The script that sources this file sets it.
expect_squares() {
  local expected
  expected=$(for n in {0..999}; do echo $((n * n)); done)
  "$1" >alone.txt
  expect_equal "the output alone" "$(<alone.txt)" "$expected"
  "${mpirun[@]}" -np 2 "$1" >ranks.txt
  expect_equal "the output on two ranks" "$(<ranks.txt)" "$expected"
}
