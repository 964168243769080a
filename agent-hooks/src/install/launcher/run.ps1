# Starts the hooks of `@NAME@`, and builds them when they are missing or a session starts.
# `install` writes this file, and overwrites edits. Its arguments: --host ID --event NAME, or --build
if (-not $hooks_dir) { $hooks_dir = $PSScriptRoot }
$here = [IO.Path]::GetFullPath("$hooks_dir/local")
$on_windows = [IO.Path]::DirectorySeparatorChar -eq '\'
$built = "$here/bin/@NAME@" + $(if ($on_windows) { '.exe' })
$sources = @SOURCES@
$words = "$args"
$call = "$($args[1]) $($args[3])"
$is_off = $env:AGENT_HOOKS -ceq 'off'
$is_start = $guard_waits = $is_required = $is_mute = 0
switch ($call) {
@TRAITS@
}

function Has($name) { [IO.File]::Exists("$here/$name") }

function New-Local {
  $null = [IO.Directory]::CreateDirectory($here)
  if (-not (Has .gitignore)) { [IO.File]::WriteAllText("$here/.gitignore", "*`n") }
}

# The binary gets the host's own streams, so that PowerShell recodes nothing.
function Invoke-Built {
  if (-not [IO.File]::Exists($built)) { return }
  $start = [Diagnostics.ProcessStartInfo]::new($built, $words)
  $start.UseShellExecute = $false
  try { $process = [Diagnostics.Process]::Start($start) } catch {
    # It was cut short, or built on another system.
    try { if (-not $env:AGENT_HOOKS_NO_BUILD) { [IO.File]::Delete($built) } } catch { $null = $_ }
    return
  }
  $process.WaitForExit()
  exit $process.ExitCode
}
if (-not $is_off -and -not $is_start -and $words -ne '--build') { Invoke-Built }

$cargo_home = if ($env:CARGO_HOME) { $env:CARGO_HOME } else { "$HOME/.cargo" }
$cargo = @(Get-Command cargo, "$cargo_home/bin/cargo" -CommandType Application -ErrorAction Ignore)[0].Source

# The build has a target folder of its own, so no other build can change what it publishes.
if ($words -eq '--build') {
  New-Local
  try { [IO.File]::WriteAllText("$here/lock", $PID) } catch { $null = $_ }
  try {
    Set-Location -LiteralPath "$here/../../../$sources" -ErrorAction Stop
    $env:CARGO_BUILD_BUILD_DIR = "$here/target"
    $log = & $cargo run --quiet --release@BIN@ --target-dir "$here/target" '--' --publish $here 2>&1 | ForEach-Object { "$_" }
    $is_built = $LASTEXITCODE -eq 0
  } catch { $log = "$_" }
  [IO.File]::WriteAllLines("$here/build.log", [string[]]@($log))
  if (-not $is_built) { [IO.File]::Copy("$here/build.log", "$here/failed", $true) }
  # On Windows this fails while a call is reading the lock, which is dead in a moment anyway.
  try { [IO.File]::Delete("$here/lock") } catch { $null = $_ }
  if ($is_built) { exit 0 }
  [Console]::Error.WriteLine($log -join "`n")
  exit 1
}

# Answers without the binary: pass, tell or deny, and why.
function Send-Answer($kind, $why) {
  $null = [Console]::In.ReadToEnd()
  if ($why) { [Console]::Error.WriteLine("[agent-hooks] $why") }
  switch ("$call $kind") {
@ANSWERS@
    default { exit 0 }
  }
}

# The lock holds the builder's process id, and is empty for a moment at first. It also expires,
# because after a restart that id may be another program's.
function Test-Building {
  try { $builder = [IO.File]::ReadAllText("$here/lock").Trim() } catch { return (Has lock) }
  $age = ([DateTime]::UtcNow - [IO.File]::GetLastWriteTimeUtc("$here/lock")).TotalMinutes
  if (-not $builder) { return $age -lt 1 }
  $age -lt 30 -and ($builder -as [int]) -and (Get-Process -Id $builder -ErrorAction Ignore)
}

function Start-Build {
  New-Local
  # A dead lock is taken over in place: a call that found none would let its guards lapse. If two
  # calls do so at once, cargo's own lock lets one of them compile.
  try { [IO.File]::Open("$here/lock", 'CreateNew').Dispose() } catch {
    if (Test-Building) { return }
    [IO.File]::WriteAllText("$here/lock", '')
  }
  # Clear the marker, so that the user hears this build's result.
  if (-not [IO.File]::Exists($built)) { [IO.File]::Delete("$here/told") }
  $env:AGENT_HOOKS_LAUNCHER = [IO.Path]::GetDirectoryName($here)
  $script = '$hooks_dir = $env:AGENT_HOOKS_LAUNCHER; & ([scriptblock]::Create([IO.File]::ReadAllText($hooks_dir + ''/run.ps1''))) --build'
  $start = [Diagnostics.ProcessStartInfo]::new((Get-Process -Id $PID).Path, "-NoProfile -NonInteractive -Command `"$script`"")
  # Either way the build holds none of the host's streams.
  $start.UseShellExecute = $on_windows
  if ($on_windows) { $start.WindowStyle = 'Hidden' }
  else { $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true }
  $null = [Diagnostics.Process]::Start($start)
}

if ($is_off) { Send-Answer pass '' }
if ($cargo -and $sources -and -not $env:AGENT_HOOKS_NO_BUILD) {
  $is_first = -not [IO.File]::Exists($built) -and -not (Has failed)
  # A rebuild is quick, so a session waits a little for it. A first build is not.
  $waits = if ($is_start -and -not $is_first) { 15 } else { $guard_waits }
  # It fails in a folder that cannot be written.
  if ($is_start -or $is_first) { try { Start-Build } catch { $null = $_ } }
  $until = [DateTime]::UtcNow.AddSeconds($waits)
  while ((Test-Building) -and [DateTime]::UtcNow -lt $until) { Start-Sleep -Milliseconds 50 }
}
$building = Test-Building
Invoke-Built

if (Has failed) {
  $cause = 'it does not build. Mend the errors in .agent-hooks/@NAME@/local/build.log, then start a new session'
} elseif ($building) {
  if ($guard_waits) { Send-Answer deny 'The hooks of @NAME@ are still building. Try again in a minute' }
  if ($is_start) { Send-Answer tell 'The hooks of @NAME@ are being built. Until then guards wait, and other hooks are skipped' }
  Send-Answer pass 'The hooks of @NAME@ are still building, so this one is skipped'
} elseif (-not $cargo) {
  $cause = 'cargo is not installed. Get Rust from rustup.rs, then start a new session'
} else {
  $cause = 'it has not been built. Run its install command'
}
if ($is_required) { Send-Answer deny "Hooks are required, but @NAME@ is off: $cause" }
# The user hears of it when a session starts, or at the first call that can show it.
if ($is_start -or -not (Has told)) {
  try { if (-not $is_mute -and -not $env:AGENT_HOOKS_NO_BUILD) { New-Local; [IO.File]::WriteAllText("$here/told", '') } } catch { $null = $_ }
  Send-Answer tell "Hooks are off, as @NAME@ cannot run: $cause"
}
Send-Answer pass "Hooks are off, as @NAME@ cannot run: $cause"
