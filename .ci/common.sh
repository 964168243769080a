# shellcheck shell=bash
# What the scripts in this folder share. They source it from the root of the repository.

rust=$(rustc --version | cut -d' ' -f2)
# Outside the checkout, so that every clone and worktree uses the same downloads.
tools=${AGENT_HOOKS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/agent-hooks-ci}
mkdir -p "$tools"

# step COMMAND...
# Says what runs, and how long it took. A failure ends the script, through `set -e`.
step() {
  local start=$SECONDS
  printf '\n== %s\n' "$*"
  "$@"
  printf '== took %d s: %s\n' $((SECONDS - start)) "$*"
}

# need_debian PACKAGE...
need_debian() {
  if [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" != $# ]; then
    step apt-get update --quiet
    step apt-get install --yes --quiet --no-install-recommends "$@"
  fi
}

# need FOLDER COMMAND...
# Runs `COMMAND... FOLDER` to fill the folder, unless that same command has filled it before.
need() {
  local folder=$1
  shift
  (
    flock 9
    if [ "$(cat "$folder.made" 2>/dev/null)" != "$*" ] || [ ! -d "$folder" ]; then
      rm -rf "$folder" "$folder.made"
      step "$@" "$folder" 9>&-
      echo "$*" >"$folder.made"
    fi
  ) 9>"$folder.lock"
}

# need_conda FOLDER PACKAGE...
need_conda() {
  need "$1" micromamba create --quiet --yes --channel conda-forge "${@:2}" --prefix
}
