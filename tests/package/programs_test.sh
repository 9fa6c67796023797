#!/usr/bin/env bash
# The installed programs run after their tree is moved, and nothing in it leads back to the build.
source "$(dirname "$0")/fixture.sh"

install_tagflow

# The checkout and the build are still there, so a path into them would pass every other test.
origins=(--fixed-strings -e "$checkout/" -e "$tagflow_build/")
if grep --recursive --binary-files=without-match "${origins[@]}" moved; then
  fail "an installed file names the checkout or the build"
fi
for program in moved/bin/*; do
  "$program" --help >/dev/null
  if ldd "$program" | grep "${origins[@]}"; then
    fail "$program loads a library from the checkout or the build"
  fi
done

"$checkout/tests/package/main_job.sh" moved/bin/tagflow-mjpeg "${mpirun[@]}"
