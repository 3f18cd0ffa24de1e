#!/usr/bin/env bash
# Tries a Linux archive in a minimal Debian with no Python: as an ordinary user, from a read-only folder.
# Run as root, with debootstrap:  try_in_debian.sh ARCHIVE [SUITE [MIRROR]]
# SUITE and MIRROR are this system's unless given. ROOT=FOLDER keeps the Debian for another try.
# shellcheck disable=SC1091,SC2016
set -euo pipefail
archive=${1:?usage: try_in_debian.sh ARCHIVE [SUITE [MIRROR]]}
suite=${2:-$(. /etc/os-release && echo "$VERSION_CODENAME")}
mirror=${3:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
: "${mirror:?Give a mirror, or run apt-get update first.}"
root=${ROOT:-$(mktemp -d)}
[[ -v ROOT ]] || trap 'rm -rf --one-file-system "$root"' EXIT

# A mount namespace of its own takes /proc away again, however the command ends.
inside() { unshare --mount-proc="$root/proc" chroot "$root" env -i LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"; }

if [[ ! -d $root/home/lecturer ]]; then
    chmod 755 "$root"
    [[ $suite == bookworm ]] && glib=libglib2.0-0 || glib=libglib2.0-0t64
    desktop=libdbus-1-3,libegl1,libfontconfig1,libgl1,$glib,libx11-xcb1,libxcb-render0,libxcb-shape0
    debootstrap --variant=minbase --include="$desktop,fonts-dejavu-core,xvfb,xauth" "$suite" "$root" "$mirror"
    inside useradd --create-home lecturer
fi
if compgen -G "$root/usr/bin/python*" || compgen -G "$root/usr/lib/*/libpython*"; then
    echo "This Debian has a Python, so it would prove nothing." >&2
    exit 1
fi

folder="/opt/cours d'été"
rm -rf "${root:?}$folder"
mkdir "$root$folder"
tar -xf "$archive" -C "$root$folder" --strip-components=1
chmod -R a-w "$root$folder"

inside runuser -u lecturer -- bash -o pipefail -eus "$folder/workbench" <<'TRY'
cd "$(mktemp -d)"
id -un
"$1" --version
"$1" lessons
printf '%s\n' hours,sleep,result 1,5,fail 2,7,fail 4,7,fail 5,4,fail 3,6,pass 4,8,pass 5,5,pass >table.csv
"$1" fit table.csv
for picture in plot.png plot.svg plot.pdf; do
    "$1" export table.csv "$picture" | tail -n 1
    test -s "$picture"
done
xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" "$1" self-test
TRY
