"""Puts a script together, and writes it and its data."""

import os
import sys
from itertools import count
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.models.fitting import Fit, check
from workbench.core.script import Script, comment
from workbench.files.atomic import replacing
from workbench.files.scripts.caveats import caveats
from workbench.files.scripts.data import Data, add_data
from workbench.files.scripts.features import add_features, logged_places
from workbench.files.scripts.generative import add_generative
from workbench.files.scripts.linear import add_linear
from workbench.files.scripts.predicting import add_predictions

_PACKAGES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn"}


def write_script(fit: Fit, path: str | os.PathLike[str]) -> list[Path]:
    """Returns the script's path and, if the data is too large to go in it, that of the data."""
    script, fit = Path(path), check(fit)
    if script.suffix == ".py" and (script.stem in _PACKAGES or script.stem in sys.stdlib_module_names):
        raise WorkbenchError(
            f"A script called “{script.name}” would hide Python's module {script.stem}. Choose another name."
        )
    data = Data(fit.training)
    with replacing(script) as temporary:
        beside, is_there = (None, True) if data.inline else _place_for(data, script)
        temporary.write_text(_text(fit, data, beside.name if beside else None), encoding="utf-8")
        if beside and not is_there:
            with replacing(beside) as table, table.open("wb") as stream:
                stream.writelines(data.csv())
    return [script, beside] if beside else [script]


def _place_for(data: Data, script: Path) -> tuple[Path, bool]:
    """The first name that is free or holds this very data, and whether it does."""
    names = (f"{script.stem}-data{f'-{copy}' if copy > 1 else ''}.csv" for copy in count(1))
    folder = script.parent
    place = next(p for name in names if not os.path.lexists(p := folder / name) or _holds(p, data))
    return place, place.exists()


def _holds(file: Path, data: Data) -> bool:
    if not file.is_file() or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return all(stream.read(len(piece)) == piece for piece in data.csv()) and not stream.read(1)


def _text(fit: Fit, data: Data, file_name: str | None) -> str:
    script = Script()
    add_data(script, data, logged_places(fit), file_name)
    features = add_features(script, fit)
    (add_linear if fit.objective else add_generative)(script, fit, features)
    add_predictions(script, fit, data)
    needs = [package for module, package in _PACKAGES.items() if any(module in i for i in script.imports)]
    heading = (
        f'"""{fit.setup.model.title}, as fitted in Classifier Workbench.\n\n'
        f"It needs: pip install {' '.join(needs)}\n"
        'It leaves `predictions`, with an entry for each row of `data`.\n"""\n\n'
    )
    if notes := [comment(caveat) for caveat in caveats(fit)]:
        heading += "\n".join(["# Where this may not match the workbench:", *notes]) + "\n\n"
    return heading + script.text()
