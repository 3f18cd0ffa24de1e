"""Projects in and out: one scene in an archive."""

import os
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.project import Project
from workbench.core.view import View
from workbench.files.archive import Unsound, open_archive, write_archive
from workbench.files.scenes import decode_scenes, encode_scenes

SUFFIX = ".workbench"
_KIND = "project"


def is_project(path: str | os.PathLike[str]) -> bool:
    """By its ending, in any letter case."""
    return Path(path).name.lower().endswith(SUFFIX)


def save_project(path: str | os.PathLike[str], project: Project, view: View) -> None:
    """Whole or not at all, and never a file that `load_project` would refuse."""
    try:
        write_archive(path, _KIND, *encode_scenes([(project, view)]))
    except Unsound as error:
        raise WorkbenchError(f"The project cannot be saved as “{Path(path).name}”: {error}.") from error


def load_project(path: str | os.PathLike[str]) -> tuple[Project, View]:
    with open_archive(path, _KIND) as (content, archive):
        scenes = decode_scenes(content, archive)
        if len(scenes) != 1:
            raise Unsound(f"it has {len(scenes):,} scenes in place of one")
        return scenes[0]
