#!/bin/bash
# Runs the tests on Windows Python under Wine, with the default code page, cp1252.
# Usage: tests/windows/wine.sh [PYTEST ARGUMENTS]
# Needs wine, wine64, binutils-mingw-w64-x86-64, micromamba and uv.
# It keeps Windows in build/wine, or in WINE_FOLDER.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(realpath -m "${WINE_FOLDER:-build/wine}")
drive=$work/prefix/drive_c
packages=$drive/py/Lib/site-packages

# Without the mount manager, which every `stat` would ask, the tests take far less time.
# numpy needs the C library that comes with Python, as the one in Wine lacks complex numbers.
in_prefix() {
    env -i PATH=/usr/bin:/bin HOME="$work/home" LANG=C.UTF-8 WINEPREFIX="$work/prefix" \
        WINEDEBUG=-all WINEDLLOVERRIDES='mshtml=;winedbg.exe=d;mountmgr.sys=d;ucrtbase=n,b' \
        WINEPATH='C:\py;C:\py\Library\bin;C:\py\Scripts;C:\py\powershell' "$@"
}

# Python stops with "Invalid handle" if one of its streams is a plain file, so all are pipes.
windows_python() { true | in_prefix wine python "$@" 2>&1 | cat; }

make_windows() {
    in_prefix wine winecfg -v win10 </dev/null >/dev/null 2>&1
    rm -rf "$drive/py"
    micromamba create -q -y -p "$drive/py" --platform win-64 -c conda-forge python=3.12 pip powershell
    # For another platform, micromamba puts pure Python packages where Linux would have them.
    cp -r "$drive"/py/lib/python*/site-packages/. "$packages"
    rm -rf "$drive/py/lib" "$drive/py/bin"

    # Wine 8 aborts in VariantToString, which _wmi calls, and in CopyFile2.
    rm "$drive/py/DLLs/_wmi.pyd"
    echo 'import _winapi; del _winapi.CopyFile2' >"$packages/sitecustomize.py"
    # It also refuses these options, which Anthropic's client sets where Python has them.
    echo 'import _socket as s; del s.TCP_KEEPIDLE, s.TCP_KEEPINTVL, s.TCP_KEEPCNT' \
        >>"$packages/sitecustomize.py"
    # Rust's standard library wants ProcessPrng, which Wine 8 has only under its older name.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' \
        >"$work/forward.def"
    x86_64-w64-mingw32-as -o "$work/empty.o" /dev/null
    x86_64-w64-mingw32-ld --shared -e 0 -o "$drive/windows/system32/bcryptprimitives.dll" \
        "$work/empty.o" "$work/forward.def"
    touch "$work/made"
}

install_packages() {
    uv pip install -q --python-platform windows --python-version 3.12 --target "$packages" \
        -r requirements.lock
    rm -f "$work"/*.whl
    "${PYTHON:-.venv/bin/python}" -m hatchling build -t wheel -d "$work" 2>/dev/null
    # Only pip on Windows makes wiki.exe. The code itself is then taken from this checkout.
    windows_python -m pip install -q --no-index --no-deps --no-compile --force-reinstall "$work"/*.whl
    rm -r "$packages/wikiagent"
    cp requirements.lock "$work/installed"
}

mkdir -p "$work/home" "$work/prefix"
trap 'in_prefix wineserver -k' EXIT
# Wine's services keep the streams of the command that starts them, and a pipe would never close.
# With these libraries off, Wine does not offer to download Mono and Gecko.
{
    in_prefix wineserver -p
    in_prefix env WINEDLLOVERRIDES='mscoree=;mshtml=;mountmgr.sys=d' wine wineboot
} </dev/null >/dev/null 2>&1
[ -f "$work/made" ] || make_windows
cmp -s requirements.lock "$work/installed" || install_packages
echo "Z:$PWD" >"$packages/checkout.pth"
# PowerShell needs a drive to be listed, which the mount manager would have done.
windows_python -c 'import ctypes; ctypes.windll.kernel32.DefineDosDeviceW(1, "C:", r"\Device\C")'
windows_python -u -m pytest -p no:cacheprovider --basetemp='C:\t' -rfE "$@"
