#!/usr/bin/env bash
# Runs programs on three hosts that are network namespaces, joined by TCP.
# Arguments: mpirun, and the folder of the built programs. Exits with 77 if it must be skipped.
set -euo pipefail

mpirun=$1
programs=$2
# Names of their own, so that two checks can run at once.
prefix=tagflow$$
folder=$(mktemp -d)

clean_up() {
  for name in hub 1 2 3; do
    ip netns delete "$prefix-$name" 2>/dev/null || true
  done
  rm -rf "$folder"
}
trap clean_up EXIT

if ! ip netns add "$prefix-hub" || ! ip -n "$prefix-hub" link add switch type bridge; then
  echo "Skipped: making network namespaces needs root and iproute2."
  exit 77
fi
ip -n "$prefix-hub" link set switch up
for host in 1 2 3; do
  ip netns add "$prefix-$host"
  ip -n "$prefix-hub" link add "port$host" type veth peer name eth0 netns "$prefix-$host"
  ip -n "$prefix-hub" link set "port$host" master switch up
  ip -n "$prefix-$host" address add "10.77.0.$host/24" dev eth0
  ip -n "$prefix-$host" link set eth0 up
  ip -n "$prefix-$host" link set lo up
done

cd "$folder"
# It stands in for ssh: its arguments are an address and a command.
cat >enter <<END
#!/bin/sh
host=\${1##*.}
shift
exec ip netns exec $prefix-\$host unshare --uts sh -c "hostname host\$host; \$*"
END
chmod +x enter

on_three_hosts() {
  timeout 300 ./enter 10.77.0.1 "$mpirun" --mca plm_rsh_agent "$folder/enter" --mca btl self,tcp \
    -H 10.77.0.1,10.77.0.2,10.77.0.3 --bind-to none "$@"
}

bytes_received_by() {
  ip netns exec "$prefix-$1" cat /sys/class/net/eth0/statistics/rx_bytes
}

encode=("$programs/tagflow-mjpeg" --progress off --pattern 640x480:60 --strips 3)
"${encode[@]}" --sequential alone.avi
on_three_hosts "${encode[@]}" spread.avi
cmp alone.avi spread.avi

# Drawn on the first host and encoded on the last, every frame must cross the wire.
on_three_hosts "${encode[@]}" --place draw=host1,encode=host3 pinned.avi
cmp alone.avi pinned.avi
(($(bytes_received_by 3) > 60 * 640 * 480))

on_three_hosts "$programs/test-conformance" --test-case='any*nesting*,a*throw*at*every*'
