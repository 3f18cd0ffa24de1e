"""The files that come with the product."""

from importlib.resources import files
from pathlib import Path

# fmt: off
_PAGES = (
    "first-steps", "window", "views", "models", "validation", "lessons", "writing-lessons", "homework",
    "own-code", "tables", "projects", "exports", "commands", "mathematics", "performance", "building",
    "architecture",
)
# fmt: on


def resource(name: str) -> Path:
    return Path(str(files("workbench.resources") / name))


def manual_file(name: str) -> Path:
    return Path(str(files("workbench.docs") / name))


def manual_pages() -> dict[str, str]:
    """Markdown by page name, in reading order."""
    return {name: manual_file(f"{name}.md").read_text(encoding="utf-8") for name in _PAGES}


def notices() -> str:
    """Credits for the data sets and the font and, in an executable, the licences of all that it bundles."""
    paths = (resource("data/CREDITS.md"), resource("fonts/LICENCE.md"), resource("NOTICES.txt"))
    return "\n\n".join(path.read_text(encoding="utf-8") for path in paths if path.exists())
