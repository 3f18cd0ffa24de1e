"""The files that come with the product."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return Path(str(files("workbench.resources") / name))


def manual_pages() -> dict[str, str]:
    """Markdown by page name, the page on the window first."""
    paths = sorted(
        Path(str(files("workbench.docs"))).glob("*.md"), key=lambda path: (path.stem != "window", path)
    )
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def notices() -> str:
    """Credits for the data sets and the font and, in an executable, the licences of all that it bundles."""
    paths = (resource("data/CREDITS.md"), resource("fonts/LICENCE.md"), resource("NOTICES.txt"))
    return "\n\n".join(path.read_text(encoding="utf-8") for path in paths if path.exists())
