# Starts the hooks of `@NAME@` for an agent that was started in a subfolder of one checkout, or of
# one of its worktrees. `install --subfolders` writes this file, and overwrites edits.
$checkout = @CHECKOUT@
$git_dir = @GIT_DIR@
switch ($args[1]) {
@VARIABLES@
}
function Resolve-Folder($base, $path) { [IO.Path]::GetFullPath([IO.Path]::Combine($base, "$path")).TrimEnd('\', '/') }

# Only the repository's own list of worktrees counts, since any folder can claim to be one.
$named = @(Resolve-Folder $checkout '.')
foreach ($worktree in Get-ChildItem -LiteralPath "$git_dir/worktrees" -ErrorAction Ignore) {
  $marker = Get-Content -LiteralPath "$($worktree.FullName)/gitdir" -Encoding UTF8 -ErrorAction Ignore
  if ($marker) { $named += Resolve-Folder $worktree.FullName "$marker/.." }
}
$root = $start = Resolve-Folder $PWD.ProviderPath ([Environment]::GetEnvironmentVariable($variable))
while ($root -and $root -notin $named) { $root = [IO.Path]::GetDirectoryName($root) }

# At the root the host has loaded the project's own entry, unless this branch has none.
$hooks_dir = "$root/.agent-hooks/@NAME@"
if ($root -and -not ($root -eq $start -and [IO.File]::Exists("$hooks_dir/run.ps1"))) {
  [Environment]::SetEnvironmentVariable($variable, $root)
  foreach ($script in "$hooks_dir/run.ps1", "$hooks_dir/local/run.ps1") {
    if ([IO.File]::Exists($script)) { & ([scriptblock]::Create([IO.File]::ReadAllText($script))) @args }
  }
}
if (-not $payload) { $null = [Console]::In.ReadToEnd() }
switch ("$($args[1]) $($args[3]) pass") {
@ANSWERS@
  default { exit 0 }
}
