# shellcheck shell=sh
# Starts the hooks of `@NAME@`, and fetches or builds them when they are missing or a session starts.
# `install` writes this file, and overwrites edits. Its arguments are one of:
#   --host ID --event NAME [FOLDER]    answer a hook call; an entry adds this file's folder
#   --build                            only fetch or build
#   COMMAND...                         run a command, such as `doctor`
# The first lines end in a comment, so that they also run in a copy that was saved with CRLF.
[ "${1-}:$#" != --host:5 ] || { hooks_dir=$5; set -- "$1" "$2" "$3" "$4"; } #
: "${hooks_dir:=$(dirname "$0")}" #
built=$hooks_dir/local/bin/@NAME@ #
case ${AGENT_HOOKS-}:${1-}:${4-} in #
  off:*@STARTS@) ;; #
  *:--host:?*) [ -s "$built" ] && [ -x "$built" ] && exec "$built" "$@" ;; #
esac #
# On a branch from before `install`, only the copy beside the binary is left.
script=$hooks_dir/run.sh; [ -s "$script" ] || script=$hooks_dir/local/run.sh #
[ -z "${ZSH_VERSION-}" ] || [ "$(emulate 2>/dev/null)" = sh ] || exec env ZSH_VERSION='' hooks_dir="$hooks_dir" sh "$script" "$@" #
newline='
' #
[ ${#newline} = 1 ] || { eval "$(tr -d '\r' <"$script")"; exit; } #

root=$(CDPATH='' cd "$hooks_dir/" && cd ../.. && pwd)
here=$root/.agent-hooks/@NAME@/local
prebuilt=$root/.agent-hooks/@NAME@/prebuilt
sources=@SOURCES@
cargo=$(PATH=$PATH:${CARGO_HOME:-${HOME-}/.cargo}/bin command -v cargo)
git_dir=$([ -e "$root/.git" ] && git -C "$root" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)
store=${git_dir:-$here}/agent-hooks/@NAME@

make_local() { [ -s "$here/.gitignore" ] || { mkdir -p "$here" && echo '*' >"$here/.gitignore"; }; }
has_binary() { [ -s "$built" ] && [ -x "$built" ]; }
can_compile() { [ -n "$cargo" ] && [ -n "$sources" ]; }
can_update() { [ -s "$hooks_dir/run.sh" ] && { [ -d "$prebuilt" ] || can_compile; }; }
starts() { [ -n "$("$1" --version </dev/null 2>/dev/null)" ]; }

# Any build of these hooks can find, or compile, the one for these sources.
has_helper() { helper=$store/last && starts "$helper" || { helper=$built && [ -f "$here/record" ] && starts "$helper"; }; }
publish() { has_helper && "$helper" --publish "$here" "$@" </dev/null; }

field() { tr -d '\r' <"$lock" | sed -n "s/^$1 //p"; }

# Saves the binary that the lock names. Git puts the objects in a folder of ours, and asks nothing.
download() (
  if [ -n "$(field url)" ]; then
    curl -fsSL --max-time 60 -- "$(field url)" >"$1" || wget -q -t 1 -T 60 -O - -- "$(field url)" >"$1"
    exit
  fi
  cd "$root" && echo "$git_dir/objects" >"$work/info/alternates" || exit
  export GIT_OBJECT_DIRECTORY="$work" GIT_TERMINAL_PROMPT=0 GIT_ASKPASS='' GCM_INTERACTIVE=never
  export SSH_ASKPASS=false SSH_ASKPASS_REQUIRE=force
  for remote in origin $(git remote | grep -vx origin); do
    git @FETCH@ -- "$remote" "$(field ref)" >&2 &
    fetcher=$!
    (sleep 60 && kill "$fetcher") >/dev/null 2>&1 &
    wait "$fetcher"
    kill $! 2>/dev/null
    git cat-file blob "$(field blob)" >"$1" && exit
  done
)

fetch() {
  case $(uname -s) in Linux) system=linux ;; Darwin) system=darwin ;; *_NT-*) system=windows ;; *) system=$(uname -s | tr '[:upper:]' '[:lower:]') ;; esac
  for lock in "$prebuilt/$(uname -m | sed 's/^arm64$/aarch64/; s/^amd64$/x86_64/')"-*-"$system"*.lock; do
    [ -f "$lock" ] && [ ! -d "$store/builds/$(field sources)" ] || continue
    [ "$(field version)" = 1 ] || { echo "$lock has a format that this launcher does not know"; continue; }
    mkdir -p "$work/info" && download "$work/hooks.exe"
    hash=$({ sha256sum || shasum -a 256 || sha256; } <"$work/hooks.exe" 2>/dev/null)
    [ -n "$hash" ] && [ "${hash%% *}" = "$(field sha256)" ] || { echo "No binary with the SHA-256 in $lock could be fetched"; continue; }
    chmod +x "$work/hooks.exe" && "$work/hooks.exe" --publish "$here" --fetched "$lock" && return
  done
  return 1
}

# The build has a target folder of its own, so no other build can change what it publishes.
compile() (
  can_compile || exit
  has_helper && exec "$helper" --publish "$here" --compile
  cd "$root/$sources" && CARGO_BUILD_BUILD_DIR=$here/target \
    exec "$cargo" run --quiet --release@BIN@ --target-dir "$here/target" -- --publish "$here"
)

case ${1-} in
  --build)
    can_update || { publish --stored || ! echo '[agent-hooks] error: nothing is prebuilt, and Rust or the crate is missing' >&2; exit; }
    make_local && echo $$ >"$here/lock" || exit
    work=$here/fetching.$$
    trap 'rm -rf "$work" "$here/lock"' EXIT
    has_binary || rm -f "$here/failed"
    { publish --stored || fetch || compile; } </dev/null >"$here/build.log" 2>&1 && exit
    # A build that was killed says nothing about the sources, so the next call tries again.
    [ $? -gt 128 ] || grep -q -e SIGKILL -e SIGTERM "$here/build.log" || cp "$here/build.log" "$here/failed"
    cat "$here/build.log" >&2
    exit 1
    ;;
  --host | --event | '') ;;
  *)
    [ -n "${AGENT_HOOKS_NO_BUILD-}" ] || publish --stored 2>/dev/null || { can_update && sh "$script" --build; } || has_binary || publish --last
    has_binary && exec "$built" "$@"
    echo "[agent-hooks] error: there is no binary of @NAME@ for this system, and none could be fetched or built" >&2
    exit 1
    ;;
esac

call="${2-} ${4-}" is_start='' guard_waits='' is_required='' is_mute='' is_updating=''
case $call in
@TRAITS@
esac

# Answers without the binary: pass, tell or deny, and why.
answer() {
  why=$2
  cat >/dev/null
  [ -z "$why" ] || echo "[agent-hooks] $why" >&2
  case "$call $1" in
@ANSWERS@
  esac
  exit 0
}

# The lock is empty for a moment at first, and then holds the builder's process id. After a
# restart that id may be another program's.
is_building() {
  builder=$(cat "$here/lock") || return
  [ -n "$builder" ] || { [ -z "$(find "$here/lock" -mmin +1)" ]; return; }
  { cat "/proc/$builder/cmdline" || ps -ww -o command= -p "$builder"; } | tr '\000' ' ' | grep -q 'run.sh --build'
} 2>/dev/null

start_build() {
  # A dead lock is taken over in place: a call that found none would let its guards lapse. If two
  # calls do so at once, cargo's own lock lets one of them compile.
  (set -C && : >"$here/lock") || { ! is_building && printf '' >"$here/lock"; } || return
  # Clear the marker, so that the user hears this build's result.
  has_binary || rm -f "$here/told"
  # In a session or a group of its own, the build outlives this call and a host that kills it.
  if setsid true; then (setsid sh "$script" --build &); else (set -m; trap '' HUP; sh "$script" --build &); fi
} </dev/null >/dev/null 2>&1

[ "${AGENT_HOOKS-}" != off ] || answer pass ''
if [ -z "${AGENT_HOOKS_NO_BUILD-}" ]; then
  # A binary that was cut short, or built on another system, would fail every call or pass them all.
  [ -z "$is_start" ] || starts "$built" || rm -f "$built"
  if ! publish --stored 2>/dev/null && can_update && make_local 2>/dev/null; then
    is_updating=1 waits=${guard_waits:-0}
    # A fetch or a rebuild is quick, so every call waits a little for it. A first build is not.
    if [ -d "$prebuilt" ] || has_binary || has_helper || [ -f "$here/failed" ]; then waits=$((waits > 15 ? waits : 15)); fi
    if [ -n "$is_start" ] || { ! has_binary && [ ! -f "$here/failed" ]; }; then start_build; fi
    until=$(($(date +%s) + waits))
    while is_building && [ "$(date +%s)" -lt "$until" ]; do sleep 0.1; done
  fi
  has_binary || publish --last 2>/dev/null
fi
is_building && building=1 || building=''
has_binary && exec "$built" "$@"

log=.agent-hooks/@NAME@/local/build.log
if [ -n "$building" ]; then
  [ -z "$guard_waits" ] || answer deny 'The hooks of @NAME@ are still building. Try again in a minute'
  [ -z "$is_start" ] || answer tell 'The hooks of @NAME@ are being built. Until then guards wait, and other hooks are skipped'
  answer pass 'The hooks of @NAME@ are still building, so this one is skipped'
elif [ -n "$is_updating" ] && [ ! -f "$here/failed" ]; then
  [ -z "$guard_waits" ] || answer deny "The build of @NAME@ was killed; see $log. Try again, which starts a new one"
  answer pass "The build of @NAME@ was killed, so this hook is skipped; see $log"
elif [ -z "$cargo" ]; then
  cause='no prebuilt binary for this system could be fetched. Ask your team for one, or get Rust from rustup.rs, then start a new session'
  [ ! -s "$here/failed" ] || cause="$cause. The details are in $log"
elif [ -f "$here/failed" ]; then
  cause="it does not build. Mend the errors in $log, then start a new session"
else
  cause='it has not been built. Run its install command'
fi
[ -z "$is_required" ] || answer deny "Hooks are required, but @NAME@ is off: $cause"
# The user hears of it when a session starts, or at the first call that can show it.
if [ -n "$is_start" ] || [ ! -f "$here/told" ]; then
  ([ -z "$is_mute${AGENT_HOOKS_NO_BUILD-}" ] && make_local && : >"$here/told") 2>/dev/null
  answer tell "Hooks are off, as @NAME@ cannot run: $cause"
fi
answer pass "Hooks are off, as @NAME@ cannot run: $cause"
