# shellcheck shell=bash disable=SC2154
# Installs what is missing, and makes `cargo --target "$windows"` link for MSVC and run under Wine.
# Source it in bash from the root of the repository, after .ci/common.sh.

windows=x86_64-pc-windows-msvc
here=$PWD/.ci/wine
export MSVC_LIBRARIES=$PWD/target/msvc-libraries WINE_ROOT=$tools/wine WINEPREFIX=$tools/wine-prefix

create_prefix() {
  mkdir -p "$1/drive_c/windows/system32"
  # The package's install script, which did not run, would have given Wine this library.
  cp "$WINE_ROOT/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$1/drive_c/windows/system32"
  # Wine saves its registry only when the server ends by itself.
  bwrap --dev-bind / / --ro-bind "$WINE_ROOT/usr" /usr --unshare-net \
    env -i HOME="$1" LC_ALL=C.UTF-8 WINEPREFIX="$1" WINEDEBUG=-all \
    WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;winewayland.drv=' \
    sh -c '/usr/lib/wine/wine64 wineboot --init && /usr/lib/wine/wineserver --wait'
}

need_debian bubblewrap gcc-mingw-w64-x86-64-win32 mmdebstrap
need_conda "$tools/std-$windows-$rust" --no-deps "rust-std-$windows=$rust"
CONDA_OVERRIDE_WIN=10 need_conda "$tools/windows-programs" --platform win-64 powershell=7.5
# PowerShell needs Wine 10, which Debian has had since trixie.
need "$WINE_ROOT" mmdebstrap --quiet --variant=extract --include=wine,wine64,dash,coreutils,libc-bin,base-files trixie
need "$WINEPREFIX" create_prefix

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
