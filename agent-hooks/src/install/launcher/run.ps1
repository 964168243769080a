# Starts the hooks of `@NAME@`, and fetches or builds them when they are missing or a session starts.
# `install` writes this file, and overwrites edits. Its arguments are one of:
#   --host ID --event NAME    answer a hook call; an entry sets $hooks_dir, and may set $payload
#   --build                   only fetch or build
#   COMMAND...                run a command, such as `doctor`
if (-not $hooks_dir) { $hooks_dir = $PSScriptRoot }
$root = [IO.Path]::GetFullPath("$hooks_dir/../..")
$here = [IO.Path]::GetFullPath("$hooks_dir/local")
$on_windows = [IO.Path]::DirectorySeparatorChar -eq '\'
$exe = if ($on_windows) { '.exe' }
$built = "$here/bin/@NAME@$exe"
$sources = @SOURCES@
$words = $args
$call = "$($args[1]) $($args[3])"
$is_call = "$($args[0])" -in '--host', '--event', ''
$is_off = $env:AGENT_HOOKS -ceq 'off'
$is_start = $guard_waits = $is_required = $is_mute = $is_updating = 0
switch ($call) {
@TRAITS@
}

function Has($name) { [IO.File]::Exists("$here/$name") }
function Test-Binary { [IO.FileInfo]::new($built).Length -gt 0 }

# The binary gets the host's own streams, so that PowerShell recodes nothing.
function Invoke-Built {
  if (-not (Test-Binary)) { return }
  $start = [Diagnostics.ProcessStartInfo]::new($built, "$words")
  $start.UseShellExecute = $false
  $start.RedirectStandardInput = [bool]$payload
  try { $process = [Diagnostics.Process]::Start($start) } catch {
    # It was cut short, or built on another system.
    try { if (-not $env:AGENT_HOOKS_NO_BUILD) { [IO.File]::Delete($built) } } catch { $null = $_ }
    return
  }
  if ($payload) {
    $bytes = [Text.Encoding]::UTF8.GetBytes($payload -join "`n")
    try { $process.StandardInput.BaseStream.Write($bytes, 0, $bytes.Length); $process.StandardInput.Close() } catch { $null = $_ }
  }
  $process.WaitForExit()
  exit $process.ExitCode
}
if ($is_call -and -not $is_off -and $args[3] -cnotin '-'@STARTS@) { Invoke-Built }

# Gives the process, with none of the host's streams and with its output as UTF-8.
function Start-Git($line, $variables = @{}) {
  $start = [Diagnostics.ProcessStartInfo]::new('git', $line)
  $start.UseShellExecute = $false
  $start.WorkingDirectory = $root
  $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
  $start.StandardOutputEncoding = [Text.Encoding]::UTF8
  foreach ($name in $variables.Keys) { $start.Environment[$name] = $variables[$name] }
  [Diagnostics.Process]::Start($start)
}

$cargo_home = if ($env:CARGO_HOME) { $env:CARGO_HOME } else { "$HOME/.cargo" }
$cargo = @(Get-Command cargo, "$cargo_home/bin/cargo" -CommandType Application -ErrorAction Ignore)[0].Source
$git_dir = try { if (Test-Path -LiteralPath "$root/.git") { (Start-Git 'rev-parse --path-format=absolute --git-common-dir').StandardOutput.ReadLine() } } catch { $null }
$store = "$(if ($git_dir) { $git_dir } else { $here })/agent-hooks/@NAME@"
$has_prebuilt = [IO.Directory]::Exists("$hooks_dir/prebuilt")
$can_update = [IO.File]::Exists("$hooks_dir/run.ps1") -and ($has_prebuilt -or ($cargo -and $sources))
$log = [Collections.Generic.List[string]]::new()

function New-Local {
  $null = [IO.Directory]::CreateDirectory($here)
  if (-not (Has .gitignore)) { [IO.File]::WriteAllText("$here/.gitignore", "*`n") }
}

# Whether the program succeeds. The empty pipe keeps it from reading the payload.
function Invoke-Logged($program, $arguments) {
  $global:LASTEXITCODE = 1
  try { @() | & $program @arguments 2>&1 | ForEach-Object { $log.Add("$_") } } catch { $log.Add("$_") }
  $global:LASTEXITCODE -eq 0
}

# Any build of these hooks can find, or compile, the one for these sources.
function Get-Helper {
  foreach ($path in @("$store/last$exe") + @(if (Has record) { $built })) {
    if ([IO.FileInfo]::new($path).Length -gt 0 -and $(try { @() | & $path --version } catch { $null })) { return $path }
  }
}
function Publish($how) { ($helper = Get-Helper) -and (Invoke-Logged $helper ('--publish', $here, $how)) }

# Saves the binary that the lock names. Git puts the objects in a folder of ours, and asks nothing.
function Save-Prebuilt($lock, $work, $file) {
  if ($lock.url) { return [Net.WebClient]::new().DownloadFile($lock.url, $file) }
  [IO.File]::WriteAllText("$work/info/alternates", "$git_dir/objects`n")
  $quiet = @{ GIT_OBJECT_DIRECTORY = $work; GIT_TERMINAL_PROMPT = '0'; GIT_ASKPASS = ''; GCM_INTERACTIVE = 'never'; SSH_ASKPASS = 'false'; SSH_ASKPASS_REQUIRE = 'force' }
  foreach ($remote in @('origin') + (-split (Start-Git remote).StandardOutput.ReadToEnd() -ne 'origin')) {
    $git = Start-Git "@FETCH@ -- $remote $($lock.ref)" $quiet
    if (-not $git.WaitForExit(60000)) { $git.Kill() } elseif ($git.ExitCode) { $log.Add($git.StandardError.ReadToEnd()) } else { break }
  }
  $stream = [IO.File]::Create($file)
  try { (Start-Git "cat-file blob $($lock.blob)" $quiet).StandardOutput.BaseStream.CopyTo($stream) } finally { $stream.Dispose() }
}

function Get-Prebuilt {
  # Windows on ARM also runs x86-64 programs.
  $pattern = if (-not $on_windows) { "$(uname -m)-*-$(uname -s)*".Replace('arm64', 'aarch64') } elseif ($env:PROCESSOR_ARCHITECTURE -eq 'ARM64') { '*-windows*' } else { 'x86_64-*-windows*' }
  foreach ($path in Get-ChildItem -LiteralPath "$hooks_dir/prebuilt" -ErrorAction Ignore | Where-Object Name -like "$pattern.lock" | ForEach-Object FullName) {
    $lock = @{}
    foreach ($line in [IO.File]::ReadAllLines($path)) { $key, $value = $line -split ' ', 2; $lock[$key] = $value }
    if ([IO.Directory]::Exists("$store/builds/$($lock.sources)")) { continue }
    $work = "$here/fetching.$PID"
    try {
      if ($lock.version -ne '1') { throw "$path has a format that this launcher does not know" }
      $null = [IO.Directory]::CreateDirectory("$work/info")
      Save-Prebuilt $lock $work "$work/hooks.exe"
      if ((Get-FileHash -LiteralPath "$work/hooks.exe" -Algorithm SHA256).Hash -ne "$($lock.sha256)") { throw "No binary with the SHA-256 in $path could be fetched" }
      if (-not $on_windows) { chmod +x "$work/hooks.exe" }
      if (Invoke-Logged "$work/hooks.exe" ('--publish', $here, '--fetched', $path)) { return $true }
    } catch { $log.Add("$_") } finally { Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction Ignore }
  }
}

# The build has a target folder of its own, so no other build can change what it publishes.
function Invoke-Cargo {
  if (-not $cargo -or -not $sources) { return }
  if (Get-Helper) { return Publish '--compile' }
  $env:CARGO_BUILD_BUILD_DIR = "$here/target"
  try { Push-Location -LiteralPath "$root/$sources" -ErrorAction Stop } catch { return $log.Add("$_") }
  Invoke-Logged $cargo (-split 'run --quiet --release@BIN@ --target-dir' + "$here/target", '--', '--publish', $here)
  Pop-Location
}

function Update-Binary {
  New-Local
  try { [IO.File]::WriteAllText("$here/lock", $PID) } catch { $null = $_ }
  if (-not (Test-Binary)) { [IO.File]::Delete("$here/failed") }
  $global:LASTEXITCODE = 1
  $is_done = (Publish '--stored') -or (Get-Prebuilt) -or (Invoke-Cargo)
  [IO.File]::WriteAllLines("$here/build.log", $log)
  # A build that was killed says nothing about the sources, so the next call tries again.
  $is_killed = $global:LASTEXITCODE -notin 0..128 -or $log -match 'SIGKILL|SIGTERM'
  if (-not $is_done -and -not $is_killed) { [IO.File]::Copy("$here/build.log", "$here/failed", $true) }
  # On Windows this fails while a call is reading the lock, which is dead in a moment anyway.
  try { [IO.File]::Delete("$here/lock") } catch { $null = $_ }
  if (-not $is_done) { [Console]::Error.WriteLine($log -join "`n") }
  $is_done
}

if ("$words" -eq '--build') {
  if ($can_update) { exit [int](-not (Update-Binary)) }
  if (Publish '--stored') { exit 0 }
  [Console]::Error.WriteLine('[agent-hooks] error: nothing is prebuilt, and Rust or the crate is missing')
  exit 1
}
if (-not $is_call) {
  $null = $env:AGENT_HOOKS_NO_BUILD -or (Publish '--stored') -or ($can_update -and (Update-Binary)) -or (Test-Binary) -or (Publish '--last')
  if (Test-Binary) { & $built @words; exit $LASTEXITCODE }
  [Console]::Error.WriteLine('[agent-hooks] error: there is no binary of @NAME@ for this system, and none could be fetched or built')
  exit 1
}

# Answers without the binary: pass, tell or deny, and why.
function Send-Answer($kind, $why) {
  if (-not $payload) { $null = [Console]::In.ReadToEnd() }
  if ($why) { [Console]::Error.WriteLine("[agent-hooks] $why") }
  switch ("$call $kind") {
@ANSWERS@
    default { exit 0 }
  }
}

# The lock is empty for a moment at first, and then holds the builder's process id. After a
# restart that id may be another program's.
function Test-Building {
  try { $id = [IO.File]::ReadAllText("$here/lock").Trim() } catch { return (Has lock) }
  $written = [IO.File]::GetLastWriteTime("$here/lock")
  if (-not $id) { return $written.AddMinutes(1) -gt [DateTime]::Now }
  $builder = if ($id -as [int]) { Get-Process -Id $id -ErrorAction Ignore }
  $builder.Name -match 'pwsh|powershell' -and $builder.StartTime -lt $written.AddSeconds(5)
}

function Start-Build {
  # A dead lock is taken over in place: a call that found none would let its guards lapse. If two
  # calls do so at once, cargo's own lock lets one of them compile.
  try { [IO.File]::Open("$here/lock", 'CreateNew').Dispose() } catch {
    if (Test-Building) { return }
    [IO.File]::WriteAllText("$here/lock", '')
  }
  # Clear the marker, so that the user hears this build's result.
  if (-not (Test-Binary)) { [IO.File]::Delete("$here/told") }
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
if (-not $env:AGENT_HOOKS_NO_BUILD) {
  if (-not (Publish '--stored') -and $can_update) {
    # A fetch or a rebuild is quick, so every call waits a little for it. A first build is not.
    $is_quick = $has_prebuilt -or (Test-Binary) -or (Get-Helper) -or (Has failed)
    $until = [DateTime]::UtcNow.AddSeconds([Math]::Max($guard_waits, $(if ($is_quick) { 15 } else { 0 })))
    # It fails in a folder that cannot be written.
    try {
      New-Local
      $is_updating = 1
      if ($is_start -or (-not (Test-Binary) -and -not (Has failed))) { Start-Build }
    } catch { $null = $_ }
    while ((Test-Building) -and [DateTime]::UtcNow -lt $until) { Start-Sleep -Milliseconds 50 }
  }
  # This also removes a binary that cannot start.
  Invoke-Built
  $null = Publish '--last'
}
$building = Test-Building
Invoke-Built

$log_file = '.agent-hooks/@NAME@/local/build.log'
if ($building) {
  if ($guard_waits) { Send-Answer deny 'The hooks of @NAME@ are still building. Try again in a minute' }
  if ($is_start) { Send-Answer tell 'The hooks of @NAME@ are being built. Until then guards wait, and other hooks are skipped' }
  Send-Answer pass 'The hooks of @NAME@ are still building, so this one is skipped'
} elseif ($is_updating -and -not (Has failed)) {
  if ($guard_waits) { Send-Answer deny "The build of @NAME@ was killed; see $log_file. Try again, which starts a new one" }
  Send-Answer pass "The build of @NAME@ was killed, so this hook is skipped; see $log_file"
} elseif (-not $cargo) {
  $cause = 'no prebuilt binary for this system could be fetched. Ask your team for one, or get Rust from rustup.rs, then start a new session'
  if ([IO.FileInfo]::new("$here/failed").Length -gt 0) { $cause += ". The details are in $log_file" }
} elseif (Has failed) {
  $cause = "it does not build. Mend the errors in $log_file, then start a new session"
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
