# shellcheck shell=sh
# Starts the hooks of `@NAME@`, and builds them when they are missing or a session starts.
# `install` writes this file, and overwrites edits. Its arguments: --host ID --event NAME, or --build
: "${hooks_dir:=$(dirname "$0")}"
built=$hooks_dir/local/bin/@NAME@
case ${AGENT_HOOKS-}:${4-} in
  off:* | *: | @STARTS@) ;;
  *) [ -x "$built" ] && exec "$built" "$@" ;;
esac

[ -z "${ZSH_VERSION-}" ] || exec sh "$hooks_dir/run.sh" "$@"
here=$(CDPATH='' cd "$hooks_dir/" && pwd)/local
sources=@SOURCES@
cargo=$(PATH=$PATH:${CARGO_HOME:-${HOME-}/.cargo}/bin command -v cargo)

make_local() { mkdir -p "$here" && echo '*' >"$here/.gitignore"; }

# The build has a target folder of its own, so no other build can change what it publishes.
if [ "${1-}" = --build ]; then
  make_local && echo $$ >"$here/lock" || exit
  trap 'rm -f "$here/lock"' EXIT
  (cd "$here/../../../$sources" && CARGO_BUILD_BUILD_DIR=$here/target \
    "${cargo:-cargo}" run --quiet --release@BIN@ --target-dir "$here/target" -- --publish "$here") >"$here/build.log" 2>&1 && exit
  cp "$here/build.log" "$here/failed"
  cat "$here/build.log" >&2
  exit 1
fi

call="${2-} ${4-}" is_start='' guard_waits='' is_required='' is_mute=''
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

# The lock holds the builder's process id, and is empty for a moment at first. It also expires,
# because after a restart that id may be another program's.
is_building() {
  builder=$(cat "$here/lock") || return
  minutes=1
  [ -z "$builder" ] || { minutes=30 && kill -0 "$builder"; } || return
  [ -z "$(find "$here/lock" -mmin "+$minutes")" ]
} 2>/dev/null

start_build() {
  make_local || return
  # A dead lock is taken over in place: a call that found none would let its guards lapse. If two
  # calls do so at once, cargo's own lock lets one of them compile.
  (set -C && : >"$here/lock") || { ! is_building && printf '' >"$here/lock"; } || return
  # Clear the marker, so that the user hears this build's result.
  [ -x "$built" ] || rm -f "$here/told"
  # In a session of its own, the build outlives this call and a host that kills it.
  detach=$(command -v setsid) || { detach=nohup; set -m; }
  "$detach" sh "$hooks_dir/run.sh" --build </dev/null >/dev/null 2>&1 &
  set +m
} 2>/dev/null

[ "${AGENT_HOOKS-}" != off ] || answer pass ''
# A binary that was cut short, or built on another system, would fail every call or pass them all.
if [ -n "$is_start" ] && [ -x "$built" ] && [ -z "${AGENT_HOOKS_NO_BUILD-}" ]; then
  [ -n "$("$built" --version </dev/null 2>/dev/null)" ] || rm -f "$built"
fi
if [ -n "$cargo" ] && [ -n "$sources" ] && [ -z "${AGENT_HOOKS_NO_BUILD-}" ]; then
  waits=${guard_waits:-0}
  # A rebuild is quick, so a session waits a little for it. A first build is not.
  if [ -n "$is_start" ] && { [ -x "$built" ] || [ -f "$here/failed" ]; }; then waits=15; fi
  if [ -n "$is_start" ] || { [ ! -x "$built" ] && [ ! -f "$here/failed" ]; }; then start_build; fi
  until=$(($(date +%s) + waits))
  while is_building && [ "$(date +%s)" -lt "$until" ]; do sleep 0.1; done
fi
is_building && building=1 || building=''
[ -x "$built" ] && exec "$built" "$@"

if [ -f "$here/failed" ]; then
  cause='it does not build. Mend the errors in .agent-hooks/@NAME@/local/build.log, then start a new session'
elif [ -n "$building" ]; then
  [ -z "$guard_waits" ] || answer deny 'The hooks of @NAME@ are still building. Try again in a minute'
  [ -z "$is_start" ] || answer tell 'The hooks of @NAME@ are being built. Until then guards wait, and other hooks are skipped'
  answer pass 'The hooks of @NAME@ are still building, so this one is skipped'
elif [ -z "$cargo" ]; then
  cause='cargo is not installed. Get Rust from rustup.rs, then start a new session'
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
