#!/usr/bin/env bash
# Encodes a clip on 2 ranks, in the current folder. Arguments: TAGFLOW_MJPEG MPIRUN_COMMAND...
# It uses no tool that a bare system lacks.
set -euo pipefail
source "$(dirname "$0")/expectations.sh"

encoder=$1
mpirun=("${@:2}")
frames=25

write_noise() {
  echo "YUV4MPEG2 W176 H144 F25:1 C420jpeg"
  for ((frame = 0; frame < frames; ++frame)); do
    echo FRAME
    head --bytes $((176 * 144 * 3 / 2)) /dev/urandom
  done
}

# An AVI's main header has the count at a fixed place.
frames_in() {
  od --skip-bytes 48 --read-bytes 4 --format u4 --endian little --address-radix n "$1" | xargs
}

write_noise >noise.y4m
rm -f ranks.avi alone.avi
timeout 100 "${mpirun[@]}" -np 2 "$encoder" noise.y4m ranks.avi --quality 85
expect_equal "the number of frames" "$(frames_in ranks.avi)" "$frames"
"$encoder" noise.y4m alone.avi --quality 85 --sequential
cmp ranks.avi alone.avi || fail "2 ranks wrote other bytes than the sequential run"
