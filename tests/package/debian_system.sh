# shellcheck shell=bash
# Makes Debian 12 systems in folders, and runs commands in them. Each command has its mounts in a
# namespace of its own, so they end with it, and this script never sees one under a folder.

user=stranger
user_home=/home/$user
# If set, ccache reads this folder of the host's.
compiler_cache=

mirror_of_host() {
  # shellcheck disable=SC2016  # It is apt that expands this.
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# bootstrap SYSTEM MIRROR. The folder gets its name only once it is whole.
bootstrap() {
  [[ -n $2 ]] || fail "apt knows no Debian mirror; run apt-get update, or give --mirror=URL"
  local partial=$1.partial
  rm -rf --one-file-system "$partial"
  unshare --mount debootstrap --variant=minbase bookworm "$partial" "$2"
  cp /etc/hosts "$partial/etc/hosts"
  as_root "$partial" useradd --create-home "$user"
  mv "$partial" "$1"
}

# copy_system FROM TO
copy_system() {
  rm -rf --one-file-system "$2"
  cp --archive "$1" "$2"
}

# mount_and_enter SYSTEM CACHE COMMAND... runs in the new namespace.
mount_and_enter() {
  mount --types proc proc "$1/proc"
  mount --rbind /dev "$1/dev"
  mount --rbind /sys "$1/sys"
  if [[ -n $2 ]]; then
    mount --bind --read-only "$2" "$1/mnt"
  fi
  # Without exec, this shell stays as process 1, and reaps the tests' orphans.
  chroot "$1" "${@:3}"
  exit
}

# as_root SYSTEM COMMAND...
as_root() {
  unshare --mount --pid --kill-child \
    bash -ec "$(declare -f mount_and_enter); mount_and_enter \"\$@\"" bash "$1" "$compiler_cache" \
    env --ignore-environment PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# as_user SYSTEM COMMAND... runs it in the user's home.
as_user() {
  local settings=(HOME="$user_home" USER="$user" PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8)
  if [[ -n $compiler_cache ]]; then
    settings+=(CCACHE_DIR=/mnt CCACHE_READONLY=1 CCACHE_NOSTATS=1 CCACHE_TEMPDIR=/tmp/ccache)
  fi
  as_root "$1" setpriv --reuid "$user" --regid "$user" --init-groups \
    env --ignore-environment --chdir "$user_home" "${settings[@]}" "${@:2}"
}

# install_packages SYSTEM PACKAGE...
install_packages() {
  as_root "$1" apt-get update
  as_root "$1" apt-get install --yes --no-install-recommends "${@:2}"
}
