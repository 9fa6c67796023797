#!/usr/bin/env bash
# Follows the README in a Debian 12 that has nothing installed, as a user who is not root.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
source "$checkout/tests/package/debian_system.sh"
source "$checkout/tests/package/expectations.sh"
source "$checkout/tools/shell/arguments.sh"

usage() {
  cat <<END
Usage: $0 [--mirror=URL] [--ccache=FOLDER] [--step=NAME]... FOLDER

Bootstraps Debian 12 in FOLDER, and tries the checkout's last commit there. Needs root and
debootstrap. A second run keeps FOLDER/builder, with its packages and builds; delete that to start
afresh.

  --mirror=URL     the Debian mirror, if not the one in this machine's apt sources
  --ccache=FOLDER  a compiler cache to read, which is never written. Its entries count only if
                   tools/check made them with LANG=C.UTF-8
  --step=NAME      run only the steps named, of these:
                     refusal  without sudo, both commands say which packages to install
                     demo     tools/demo
                     check    tools/check, in which the tests that need ../shared skip
                     package  the .deb of that build installs in a bare system, and works
  --help           show this text
END
}

step_refusal() {
  local command message
  make_bare_system
  for command in tools/demo tools/check; do
    if message=$(as_user "$bare" "tagflow/$command" 2>&1); then
      fail "$command went on without its packages"
    fi
    [[ $message == *"there is no sudo"*libopenmpi-dev* ]] || fail "$command said: $message"
  done
}

step_demo() {
  make_builder
  as_user "$builder" tagflow/tools/demo
}

step_check() {
  make_builder
  as_user "$builder" tagflow/tools/check | tee "$folder/check.log"
  local results
  results=$(grep -E 'Test +#[0-9]+: [^ ]+-public-data ' "$folder/check.log") ||
    fail "no test of the public data was shown"
  if grep --invert-match Skipped <<<"$results"; then
    fail "a test of the public data did not show as skipped"
  fi
}

step_package() {
  local scripts=tagflow/tests/package
  rm -rf "$builder$user_home/package"
  as_user "$builder" cpack --config tagflow/build-check/CPackConfig.cmake -B "$user_home/package"
  make_bare_system
  cp "$builder$user_home"/package/tagflow_*.deb "$bare/tmp/tagflow.deb"
  install_packages "$bare" /tmp/tagflow.deb
  as_user "$bare" "$scripts/main_job.sh" tagflow-mjpeg mpirun --oversubscribe
  as_user "$bare" "$scripts/own_programs.sh" mpirun --oversubscribe
}

# The system that builds, whose user has sudo.
make_builder() {
  if [[ ! -f $builder/etc/sudoers.d/$user ]]; then
    copy_system "$base" "$builder"
    install_packages "$builder" sudo
    echo "$user ALL=(ALL) NOPASSWD: ALL" >"$builder/etc/sudoers.d/$user"
  fi
  clone_into "$builder"
}

make_bare_system() {
  copy_system "$base" "$bare"
  clone_into "$bare"
}

# Makes the user's clone, or brings it up to date. It uses this machine's git, since a bare system
# has none.
clone_into() {
  local clone=$1$user_home/tagflow
  mkdir -p "$clone"
  # Git refuses to work in another user's folder.
  chown -R root: "$clone"
  git init --quiet --initial-branch=main "$clone"
  git -C "$clone" fetch --quiet "$checkout" HEAD
  git -C "$clone" reset --quiet --hard FETCH_HEAD
  chown -R --reference="$1$user_home" "$clone"
}

folder=
mirror=
steps=()
for argument in "$@"; do
  case $argument in
    --mirror=*) mirror=${argument#*=} ;;
    --ccache=*) compiler_cache=$(realpath --canonicalize-existing "${argument#*=}") ;;
    --step=refusal | --step=demo | --step=check | --step=package) steps+=("${argument#*=}") ;;
    -*) help_or_refuse "$argument" ;;
    *) folder=$(realpath --canonicalize-missing "$argument") ;;
  esac
done
if [[ -z $folder ]]; then
  usage >&2
  exit 2
fi
((${#steps[@]} > 0)) || steps=(refusal demo check package)
((EUID == 0)) || fail "debootstrap and chroot need root"

base=$folder/base
builder=$folder/builder
bare=$folder/bare
[[ -d $base ]] || bootstrap "$base" "${mirror:-$(mirror_of_host)}"
for step in "${steps[@]}"; do
  echo "== $step"
  "step_$step"
done
echo "Passed: ${steps[*]}"
