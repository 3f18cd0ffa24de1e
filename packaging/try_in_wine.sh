#!/usr/bin/env bash
# Tests, builds and self-tests the Windows version on Debian 12 for x86-64, under Wine. Wine is not Windows.
#
#   try_in_wine.sh FOLDER                                    all four stages: setup, test, build and self-test
#   try_in_wine.sh FOLDER STAGE... [-- PYTEST ARGUMENTS]     only these
#   try_in_wine.sh FOLDER run PROGRAM [ARGUMENTS]            a Windows program, in FOLDER/checkout
#
# FOLDER keeps everything between runs. The stages work on a copy of this checkout, uncommitted changes
# included. Setup needs micromamba, and root if a Debian package is missing.
set -euo pipefail

fail() { echo "$*" >&2; exit 1; }

(($#)) || fail "$(sed -n '4,6s/^#//p' "$0")"
project=$(realpath "$(dirname "$0")/..")
folder=$(realpath --canonicalize-missing "$1")
shift
[[ $folder/ != "$project"/* ]] || fail "Choose a folder outside the checkout."
checkout=$folder/checkout python=$folder/python windows=$folder/wine/drive_c/windows

export WINEPREFIX=$folder/wine WINEDEBUG=${WINEDEBUG:--all} LANG=C.UTF-8
# Wine is not to offer .NET or a browser, write to the Linux desktop's menus, or wait in its debugger.
export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe=;mscms=n,b;ucrtbase=n,b"

on_drive_z() { echo "Z:${1//\//\\}"; }

in_wine() {
    local wine=(wine)
    # Wine's services outlive the program for a moment, and must not lose their screen meanwhile.
    # shellcheck disable=SC2016
    [[ ${DISPLAY:-} ]] || wine=(xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24"
        bash -c 'wine "$@"; status=$?; wineserver --wait; exit $status' wine)
    # Python for Windows starts only if its three streams are pipes, not Linux's files or terminals.
    : | env -u PIP_CERT -u PIP_CONSTRAINT -u PYTHONPATH PIP_NO_INDEX=1 PIP_FIND_LINKS="Z:$folder/wheels" \
        WINEPATH="$(on_drive_z "$python");$(on_drive_z "$python/Library/bin")" "${wine[@]}" "$@" 2>&1 | cat
}

quietly() {
    echo "$1"
    "${@:2}" >"$folder/setup.log" 2>&1 &
    wait $! || fail "$(cat "$folder/setup.log")" # Unlike `||` alone, this leaves set -e in force for the step.
}

install_packages() {
    local needed=(ca-certificates fonts-liberation fonts-wine gcc-mingw-w64-x86-64-win32 git python3-venv unzip)
    needed+=(wine wine64 xauth xvfb)
    dpkg --status "${needed[@]}" >/dev/null 2>&1 && return
    ((EUID == 0)) || fail "Run this as root, or first: sudo apt-get install ${needed[*]}"
    apt-get update || true # One stale source makes it fail.
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${needed[@]}"
}

fetch_python() {
    rm -rf "$python"
    # Wine 8 cannot run Python 3.12.
    CONDA_OVERRIDE_WIN=10 micromamba create --yes --root-prefix "$folder/micromamba" --prefix "$python" \
        --override-channels --channel conda-forge --platform win-64 python=3.11 icu
    # Wine would take this folder, laid out for Linux, for the standard library in Lib.
    rm -rf "${python:?}/lib"
}

# Linux's pip fetches them, so nothing under Wine uses the network.
fetch_wheels() {
    /usr/bin/python3 -m venv "$folder/pip"
    /usr/bin/python3 - "$project/pyproject.toml" >"$folder/requirements.txt" <<'PYTHON'
import pathlib, sys, tomllib

settings = tomllib.loads(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))
optional = settings["project"]["optional-dependencies"]
for group in (settings["build-system"]["requires"], settings["project"]["dependencies"], optional["test"], optional["build"]):
    print("\n".join(group))
PYTHON
    local only_on_windows=(colorama pefile pywin32-ctypes tzdata) # Here pip would skip them.
    "$folder/pip/bin/pip" download --dest "$folder/wheels" --only-binary :all: --platform win_amd64 \
        --python-version 3.11 --constraint "$project/packaging/constraints.txt" \
        --requirement "$folder/requirements.txt" "${only_on_windows[@]}"
}

make_windows() {
    in_wine wineboot --init
    in_wine winecfg -v win10
    wineserver --wait
    cp /usr/share/fonts/truetype/liberation/*.ttf "$windows/Fonts"
}

link_library() { x86_64-w64-mingw32-gcc -shared -o "$windows/system32/$1.dll" "${@:2}"; }

fill_gaps() {
    cp "$python/ucrtbase.dll" "$windows/system32" # NumPy needs complex functions that only Microsoft's has.
    link_library bcryptprimitives "$project/packaging/wine/bcryptprimitives.c" -ladvapi32
    link_library mscms "$project/packaging/wine/mscms.c"

    # Qt calls the converters of Windows' own ICU. conda-forge's has them, with a version after each name.
    local versioned
    mv "$python"/Library/bin/icu{dt,uc}[0-9]*.dll "$windows/system32"
    rm "$python"/Library/bin/icu*.dll # PyInstaller would bundle them.
    versioned=$(find "$windows/system32" -name 'icuuc[0-9]*.dll' | sort --version-sort | tail -n 1)
    x86_64-w64-mingw32-objdump --private-headers "$versioned" |
        awk -v library="$(basename "$versioned" .dll)" '
            BEGIN { print "EXPORTS" }
            tolower($NF) ~ /^ucnv_.*_[0-9]+$/ && !seen[$NF]++ {
                plain = $NF
                sub(/_[0-9]+$/, "", plain)
                print plain " = " library "." $NF
            }' >"$folder/icuuc.def"
    link_library icuuc "$folder/icuuc.def"
}

stage_setup() {
    command -v micromamba >/dev/null ||
        fail "This needs micromamba, which fetches Python for Windows. Install it, and run this again."
    mkdir -p "$folder"
    rm -f "$folder/ready"
    quietly "Installing Wine" install_packages
    quietly "Fetching Python for Windows" fetch_python
    quietly "Fetching the packages for Windows" fetch_wheels
    quietly "Making a Windows 10 in Wine" make_windows
    quietly "Adding what Wine lacks" fill_gaps
    touch "$folder/ready"
}

enter_copy() {
    [[ -e $folder/ready ]] || fail "Run the stage setup first."
    mkdir -p "$checkout"
    cd "$checkout"
    [[ ${is_copied:-} ]] && return
    # The environments stay, since they take minutes to install.
    find . -mindepth 1 -maxdepth 1 ! -name .venv ! -name build ! -name dist -exec rm -rf {} +
    git -C "$project" ls-files -z --cached --others --exclude-standard |
        tar --create --directory "$project" --ignore-failed-read --null --files-from - | tar --extract
    is_copied=yes
}

stage_test() {
    enter_copy
    in_wine python packaging/launch.py test -n 0 -m "slow or not slow" "${pytest_arguments[@]}"
}

stage_build() {
    enter_copy
    rm -f dist/*.zip
    in_wine python packaging/launch.py build
}

stage_self-test() {
    local unpacked="$folder/cours d'été"
    compgen -G "$checkout/dist/*.zip" >/dev/null || fail "Run the stage build first."
    rm -rf "$unpacked"
    unzip -q "$checkout"/dist/*.zip -d "$unpacked"
    cd "$unpacked/classifier-workbench"
    local python=$unpacked/no-python # The archive must do without the one that built it.
    in_wine workbench.exe self-test
    printf '%s\n' x₁,x₂,result 1,5,fail 2,7,fail 4,7,fail 5,4,fail 3,6,pass 4,8,pass 5,5,pass >../table.csv
    in_wine workbench.exe fit ../table.csv | grep x₁
    in_wine workbench.exe export ../table.csv ../plot.png | tail -n 1
}

if [[ ${1:-} == run ]]; then
    cd "$checkout"
    in_wine "${@:2}"
    exit
fi

stages=()
while (($#)) && [[ $1 != -- ]]; do
    declare -F "stage_$1" >/dev/null || fail "The stages are setup, test, build and self-test, not $1."
    stages+=("$1")
    shift
done
pytest_arguments=("${@:2}")
((${#stages[@]})) || stages=(setup test build self-test)
for stage in "${stages[@]}"; do
    echo "== $stage"
    SECONDS=0
    "stage_$stage"
    echo "== $stage took $SECONDS s"
done
