#!/usr/bin/env bash
# CPack makes a .deb that names what it needs, and whose files run the main job.
# Installing it takes a system of its own, so fresh_debian.sh does that.
source "$(dirname "$0")/fixture.sh"

if ! command -v dpkg-shlibdeps >/dev/null; then
  echo "Skipped: making a .deb needs dpkg-dev."
  exit 77
fi

(umask 077 && cpack --config "$tagflow_build/CPackConfig.cmake" -B .)
package=$(echo tagflow_*.deb)

# One that launches, one that only compiling needs, and one that only the programs' files tell of.
depends=$(dpkg-deb --field "$package" Depends)
for needed in openmpi-bin libcereal-dev 'libavformat[0-9]'; do
  [[ $depends =~ $needed ]] || fail "$needed is not among: $depends"
done

dpkg-deb --extract "$package" unpacked
expect_equal "the files that not everyone may read" "$(find unpacked/usr ! -perm -o=r)" ""
"$checkout/tests/package/main_job.sh" unpacked/usr/bin/tagflow-mjpeg "${mpirun[@]}"
