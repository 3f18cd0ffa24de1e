"""Find and install the system libraries that Qt's Linux wheels need but do not carry."""

import ctypes
import os
import shlex
import shutil
import sys
from typing import NamedTuple

from steps import run_quietly, say


class Packages(NamedTuple):
    apt: str
    pacman: str


# What QtCore, QtGui, QtDBus and the offscreen plugin link to, beyond the C and C++ runtimes.
DRAWING = {
    "libdbus-1.so.3": Packages("libdbus-1-3", "dbus"),
    "libEGL.so.1": Packages("libegl1", "libglvnd"),
    "libfontconfig.so.1": Packages("libfontconfig1", "fontconfig"),
    "libfreetype.so.6": Packages("libfreetype6", "freetype2"),
    "libGL.so.1": Packages("libgl1", "libglvnd"),
    "libglib-2.0.so.0": Packages("libglib2.0-0", "glib2"),
    "libgthread-2.0.so.0": Packages("libglib2.0-0", "glib2"),
    "libX11.so.6": Packages("libx11-6", "libx11"),
    "libxkbcommon.so.0": Packages("libxkbcommon0", "libxkbcommon"),
    "libz.so.1": Packages("zlib1g", "zlib"),
    "libzstd.so.1": Packages("libzstd1", "zstd"),
}
# What the xcb plugin adds, for a real window.
X11 = {
    "libX11-xcb.so.1": Packages("libx11-xcb1", "libx11"),
    "libxcb.so.1": Packages("libxcb1", "libxcb"),
    "libxcb-cursor.so.0": Packages("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": Packages("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": Packages("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": Packages("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": Packages("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": Packages("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": Packages("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": Packages("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": Packages("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": Packages("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": Packages("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": Packages("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": Packages("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": Packages("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
LIBRARIES = DRAWING | X11

INSTALL_ARGUMENTS = {
    "apt-get": ["install", "-y", "--no-install-recommends"],
    "dnf": ["install", "-y"],
    "pacman": ["-S", "--needed", "--noconfirm"],
    "zypper": ["install", "-y"],
}


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def find_missing(x11: bool) -> list[str]:
    return [library for library in (LIBRARIES if x11 else DRAWING) if not can_load(library)]


def package_for(need: str, manager: str) -> str:
    if manager == "apt-get":
        return LIBRARIES[need].apt
    if manager == "pacman":
        return LIBRARIES[need].pacman
    # RPM finds a package by a library that it provides.
    return f"{need}()(64bit)"


def install_commands(missing: list[str], manager: str, as_root: bool) -> list[list[str]]:
    program = [manager] if as_root else ["sudo", manager]
    packages = sorted({package_for(need, manager) for need in missing})
    install = [*program, *INSTALL_ARGUMENTS[manager], *packages]
    return [[*program, "update"], install] if manager == "apt-get" else [install]


def user_agrees(line: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() and shutil.which("sudo")):
        return False
    print(f"  {line}\nRun this now? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def provide(x11: bool) -> None:
    """Return once Qt has what it needs, or exit with the line that would install it."""
    missing = find_missing(x11)
    if not missing:
        return
    say(f"Qt needs these, which this system lacks: {', '.join(missing)}.")
    manager = next((name for name in INSTALL_ARGUMENTS if shutil.which(name)), None)
    if manager is None:
        sys.exit("Install them with your package manager, then run this command again.")
    as_root = sys.platform != "win32" and os.geteuid() == 0
    commands = install_commands(missing, manager, as_root)
    line = "; ".join(shlex.join(command) for command in commands)
    if as_root or user_agrees(line):
        say(f"Installing them with {manager}.")
        # One stale source makes `apt-get update` fail, so judge by what loads afterwards.
        for command in commands:
            run_quietly(command, DEBIAN_FRONTEND="noninteractive")
        missing = find_missing(x11)
        if not missing:
            return
        say(f"Still missing: {', '.join(missing)}.")
    sys.exit(f"Install them with this line, then run the command again:\n  {line}")


if __name__ == "__main__":
    provide(x11=True)
