# shellcheck shell=sh
# Starts the hooks of `@NAME@` for an agent that was started in a subfolder of one checkout, or of
# one of its worktrees. `install --subfolders` writes this file, and overwrites edits.
checkout=@CHECKOUT@
git_dir=@GIT_DIR@
case $2 in
@VARIABLES@
esac

# Only the repository's own list of worktrees counts, since any folder can claim to be one.
is_named() {
  [ "$1" -ef "$checkout" ] && return
  for file in "$git_dir"/worktrees/*/gitdir; do
    IFS= read -r marker <"$file" || continue
    case $marker in /* | ?:*) ;; *) marker=${file%/*}/$marker ;; esac
    [ "$1" -ef "${marker%/.git}" ] && return
  done
  return 1
} 2>/dev/null

eval "start=\${$variable:-.}"
root=''
if CDPATH='' cd -P "$start" 2>/dev/null; then root=$PWD && cd "$OLDPWD" || :; fi
until [ -z "$root" ] || { [ -e "$root/.git" ] && is_named "$root"; }; do root=${root%/*}; done

# At the root the host has loaded the project's own entry, unless this branch has none.
folder=$root/.agent-hooks/@NAME@
if [ -n "$root" ] && ! { [ "$root" -ef "$start" ] && [ -f "$folder/run.sh" ]; }; then
  export "$variable=$root"
  set -- "$1" "$2" "$3" "$4" "$folder"
  [ -f "$5/run.sh" ] && . "$5/run.sh"
  [ -f "$5/local/run.sh" ] && . "$5/local/run.sh"
fi
cat >/dev/null
case "$2 $4 pass" in
@ANSWERS@
esac
exit 0
