"""The PyInstaller recipe for Linux, Windows and macOS. executable.py runs it."""

import re
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files

ROOT, WORK = Path(CONF["specpath"]).parent, Path(CONF["workpath"])
sys.path.insert(0, CONF["specpath"])

import identity  # noqa: E402
import notices  # noqa: E402

UNUSED_MODULES = [
    *("ssl", "_ssl", "_hashlib", "PySide6.QtNetwork"),
    *("tkinter", "sqlite3", "readline", "curses", "setuptools", "pkg_resources"),
    *(f"PIL.{name}" for name in ("_avif", "_imagingcms", "_imagingft", "_imagingtk")),
    *(f"scipy.{name}" for name in ("integrate", "interpolate", "ndimage", "signal", "stats")),
]
QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)\."
    r"|(iconengines|imageformats)/(lib)?qsvg"
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|platformthemes/libqxdgdesktopportal"
    r"|styles/|wayland-decoration-client/|wayland-shell-integration/libxdg-shell"
)
# Mostly what only the other plugins link to.
UNUSED_FILES = re.compile(
    r"Qt6?(EglF|Network|Pdf|Qml|Quick|VirtualKeyboard|WlShell)|PySide6/(Qt/)?translations/|opengl32sw"
)
# Linux desktops differ in these. The rest is left to the system, whose drivers and fonts need its own.
SYSTEM_LIBRARIES = [
    *("libbz2*", "libffi*", "liblzma*", "libmpdec*", "libxkbcommon*"),
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util", "xkb")),
]


def is_used(entry):
    name = Path(entry[0]).as_posix()
    if name.startswith("PySide6/") and "/plugins/" in name:
        return bool(QT_PLUGINS.search(name))
    return not UNUSED_FILES.search(name)


# Commands are imported by name, where the analysis cannot see it.
own_modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("workbench/**/[!_]*.py"))
]
found = Analysis(
    [str(ROOT / "workbench/__main__.py")],
    pathex=[str(ROOT)],
    hiddenimports=[*own_modules, "ziafont.fonts", "ziamath.fonts"],
    excludes=UNUSED_MODULES,
    datas=[
        (str(ROOT / "resources"), "workbench/resources"),
        *((str(ROOT / "docs" / name), "workbench/docs") for name in ("*.md", "__init__.py")),
        (str(ROOT / "docs/pictures/*.png"), "workbench/docs/pictures"),
        *(file for name in ("latex2mathml", "ziafont", "ziamath") for file in collect_data_files(name)),
    ],
)
if sys.platform == "linux":
    found.exclude_system_libraries(SYSTEM_LIBRARIES)
files = [entry for entry in found.binaries + found.datas if is_used(entry) and "__pycache__" not in entry[0]]

sources = [Path(source) for _, source, kind in found.pure + files if source and kind != "SYMLINK"]
(WORK / "NOTICES.txt").write_text(notices.compose(sources), encoding="utf-8")
files.append(("workbench/resources/NOTICES.txt", str(WORK / "NOTICES.txt"), "DATA"))

modules = PYZ(found.pure)
looks = {"upx": False}
if sys.platform != "linux":
    looks["icon"] = str(identity.draw_icon(ROOT / "resources/icons/app.svg", WORK / "icon.png"))
if sys.platform == "win32":
    (WORK / "version.txt").write_text(identity.WINDOWS_VERSION, encoding="utf-8")
    looks["version"] = str(WORK / "version.txt")


def program(name, *contents, console):
    return EXE(
        modules, found.scripts, *contents, name=name, console=console, exclude_binaries=not contents, **looks
    )


programs = [program("workbench", console=sys.platform != "darwin")]
if sys.platform == "win32":  # There a program either opens a console or cannot print to one.
    programs.append(program(identity.TITLE, console=False))
folder = COLLECT(*programs, files, name="folder")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{identity.TITLE}.app",
        icon=looks["icon"],
        bundle_identifier=identity.MACOS_IDENTIFIER,
        info_plist=identity.MACOS_PROPERTIES,
    )

if "--one-file" in sys.argv:
    program("single", files, console=True)
    if sys.platform == "win32":
        program("single-windowed", files, console=False)
