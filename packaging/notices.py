"""Gathers the licence notices of all that an executable bundles."""

import json
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from ziafont.font import Font

# Licences that the bundled packages name, but whose text they do not carry.
LICENCES = Path(__file__).with_name("licences")
_NOTICE_WORDS = ("licen", "copying", "notice")

# The only text in Qt's wheels for Windows, though they offer the LGPL too, and that is what is used.
_QT_COMMERCIAL = "LicenseRef-Qt-Commercial.txt"
_QT = """Copyright (C) The Qt Company Ltd. and other contributors.

Qt, PySide6 and Shiboken6 are used unchanged, under the GNU Lesser General Public License 3. Its text is
below, with that of the GNU General Public License 3, which it supplements. They are shared libraries, in the
folders PySide6 and shiboken6 of the one-folder app, and you may replace them with your own builds.

Their source:
  https://download.qt.io/official_releases/qt/
  https://download.qt.io/official_releases/QtForPython/
Qt contains code by others, such as ICU (Copyright Unicode, Inc.), HarfBuzz, PCRE2 and libpng, credited
in that source, and at https://doc.qt.io/qt-6/licenses-used-in-qt.html"""

_SYMBOLS = """Copyright 2011 Günter Milde. Unchanged from latex2mathml, and under the LaTeX Project Public
License 1.3 or later: https://www.latex-project.org/lppl.txt"""

LicenceNotice = tuple[str, str]  # A heading and its text.


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip()


def _paths(package: Distribution) -> list[Path]:
    return [Path(str(file.locate())) for file in package.files or ()]


def _crates(bill: Path) -> str:
    """The Rust libraries compiled into a package, from its bill of materials."""
    lines = ["It contains these, whose licences are below or named here:"]
    for part in json.loads(_read(bill))["components"]:
        terms = " AND ".join(licence.get("expression", "") for licence in part.get("licenses", ()))
        authors = f", by {part['author']}" if "author" in part else ""
        lines.append(f"  {part['name']} {part['version']} ({terms}){authors}")
    return "\n".join(lines)


def of_package(package: Distribution) -> LicenceNotice:
    facts = package.metadata.json
    texts = [
        _read(Path(str(file.locate())))
        for file in package.files or ()
        if any(word in file.name.lower() for word in _NOTICE_WORDS) and file.suffix not in (".py", ".pyc")
        if file.name != _QT_COMMERCIAL
    ]
    if not texts:
        terms = facts.get("license_expression") or facts["license"]
        used = "It is used under the first, whose text" if " OR " in terms else "The text"
        texts = [f"By {facts.get('author_email')}.\nLicence: {terms}. {used} is below."]
    texts += [_crates(path) for path in _paths(package) if path.name.endswith(".cyclonedx.json")]
    return f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(texts))


def _of_font(path: Path) -> LicenceNotice:
    names = Font(path).info.names
    return f"The font {path.name}", f"{names.copyright}\n\n{names.license}"


def of_python() -> LicenceNotice:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    conda = Path(sys.base_prefix, "LICENSE_PYTHON.txt")
    licence = conda if conda.exists() else Path(folder, "LICENSE.txt")
    return f"Python {platform.python_version()}", _read(licence)


def _of_system(libraries: Iterable[Path]) -> Iterator[LicenceNotice]:
    for library in libraries:
        if not shutil.which("dpkg-query"):
            print(f"NOTICES.txt lacks the licence of {library}: only Debian's are found.", file=sys.stderr)
            continue
        query = ["dpkg-query", "--search", f"/*/{library.resolve().name}"]
        package = subprocess.check_output(query, text=True).partition(":")[0]
        yield package, _read(Path("/usr/share/doc", package, "copyright"))


def compose(sources: Iterable[Path]) -> str:
    """The text of NOTICES.txt for an executable that bundles the files at `sources`."""
    bundled = set(sources)
    this_project = distribution("classifier-workbench").name
    packages = {found.name: found for found in distributions() if not bundled.isdisjoint(_paths(found))}
    packages.pop(this_project, None)
    packages["pyinstaller"] = distribution("pyinstaller")  # Its loader starts the program.
    libraries = [path for path in sorted(bundled) if path.match("lib*.so*")]
    system = [path for path in libraries if str(path).startswith(("/lib", "/usr/lib"))]
    notices = [
        (f"Qt {distribution('PySide6-Essentials').version}", _QT),
        of_python(),
        *(of_package(packages[name]) for name in sorted(packages, key=str.lower)),
        *(_of_font(path) for path in sorted(bundled) if path.suffix == ".ttf"),
        ("The table unimathsymbols.txt", _SYMBOLS),
        *dict(_of_system(system)).items(),
        *((f"Licence text: {path.stem}", _read(path)) for path in sorted(LICENCES.glob("*.txt"))),
    ]
    contents = "".join(f"  {heading}\n" for heading, _ in notices)
    sections = "".join(f"\n\n{heading}\n{'=' * len(heading)}\n\n{text}\n" for heading, text in notices)
    return f"Classifier Workbench bundles these works by others.\n\n{contents}{sections}"
