#!/bin/sh
# Puts the app in this user's menu, and has it open .workbench files. `install.sh --remove` undoes that.
# The app stays where it is, so run this again after moving it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
name=classifier-workbench
entry=$data/applications/$name.desktop
type=$data/mime/packages/$name.xml
icon=$data/icons/hicolor/scalable/apps/$name.svg

mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"
case "$*" in
"")
    # An entry's command is unescaped twice: as a string, then as a quoted word.
    program=$(printf '%s\n' "${here%/*}/workbench" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/$name.desktop"; printf 'Exec="%s" %%f\n' "$program"; } >"$entry"
    cat "$here/$name.xml" >"$type"
    cat "$here/$name.svg" >"$icon"
    echo "Classifier Workbench is in the menu."
    ;;
--remove)
    rm -f "$entry" "$type" "$icon"
    echo "Classifier Workbench is out of the menu."
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac
update-mime-database "$data/mime" || echo "Without shared-mime-info, a double click opens no project." >&2
update-desktop-database "$data/applications" || echo "Without desktop-file-utils, a double click may open no project." >&2
