# shellcheck shell=bash
# What tools/demo and tools/check do with an argument that is not one of their own flags.

# Ends the script: with its `usage` for --help, and with status 2 for anything else.
help_or_refuse() {
  if [[ $1 == --help || $1 == -h ]]; then
    usage
    exit 0
  fi
  echo "${0##*/}: unknown argument '$1'; see $0 --help" >&2
  exit 2
}
