# shellcheck shell=bash disable=SC2154
# Installs what is missing, and makes `cargo --target "$windows"` link for MSVC and run under Wine.
# Source it in bash from the root of the repository, after .ci/common.sh.

windows=x86_64-pc-windows-msvc
here=$PWD/.ci/wine
export MSVC_LIBRARIES=$PWD/target/msvc-libraries WINE_ROOT=$tools/wine WINEPREFIX=$tools/wine-prefix

# create_prefix POWERSHELL PREFIX
create_prefix() {
  local system=$2/drive_c/windows/system32
  mkdir -p "$system"
  # The package's install script, which did not run, would have given Wine this library.
  cp "$WINE_ROOT/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$system"
  # Wine saves its registry only when the server ends by itself.
  bwrap --dev-bind / / --ro-bind "$WINE_ROOT/usr" /usr --unshare-net \
    env -i HOME="$2" LC_ALL=C.UTF-8 WINEPREFIX="$2" WINEDEBUG=-all \
    WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;winewayland.drv=' \
    sh -c '/usr/lib/wine/wine64 wineboot --init && /usr/lib/wine/wineserver --wait'
  # Wine has only a stub of Windows PowerShell, so PowerShell 7 takes its place and its name.
  rm -r "$system/WindowsPowerShell/v1.0"
  cp --recursive --symbolic-link "$1" "$system/WindowsPowerShell/v1.0"
  ln -s pwsh.exe "$system/WindowsPowerShell/v1.0/powershell.exe"
}

need_debian bubblewrap gcc-mingw-w64-x86-64-win32 mmdebstrap
need_conda "$tools/std-$windows-$rust" --no-deps "rust-std-$windows=$rust"
CONDA_OVERRIDE_WIN=10 need_conda "$tools/windows-programs" --platform win-64 powershell=7.5
# PowerShell needs Wine 10, which Debian has had since trixie.
need "$WINE_ROOT" mmdebstrap --quiet --variant=extract --include=wine,wine64,dash,coreutils,libc-bin,base-files trixie
need "$WINEPREFIX" create_prefix "$tools/windows-programs/powershell"

mkdir -p "$MSVC_LIBRARIES"
x86_64-w64-mingw32-gcc -c "$here/glue.c" -o "$MSVC_LIBRARIES/glue.o"
x86_64-w64-mingw32-dlltool --input-def "$here/vcruntime.def" --output-lib "$MSVC_LIBRARIES/vcruntime.a"
for library in advapi32 bcrypt dbghelp kernel32 msvcrt ntdll userenv ws2_32; do
  ln -sf "/usr/x86_64-w64-mingw32/lib/lib$library.a" "$MSVC_LIBRARIES/$library.lib"
done

export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $tools/std-$windows-$rust -D warnings"
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$here/lld-link
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUNNER=$here/run
export WINEPATH=Z:$tools/windows-programs/powershell
