"""Turns a student's functions, or their names in a file, into kinds of optimizer and model."""

from pathlib import Path
from typing import Any

from workbench.api.options import OptionValues, Spell
from workbench.core.errors import UsageError
from workbench.core.guard import LONGEST_NAME, Code
from workbench.core.models.linear.own import OwnModel
from workbench.core.models.setup import SETUP_OPTIONS
from workbench.core.objectives.own import Loss
from workbench.core.optimizers.own import OwnOptimizer
from workbench.core.project.library import Library
from workbench.core.wording import listing


def with_code(options: OptionValues, spell: Spell, *, hosted: bool = False) -> dict[str, Any]:
    """Returns the options with the student's functions and names resolved to kinds of model and optimizer.

    The `code` option becomes a `Library`, whose names come before the built-in ones. If `hosted`, the
    file runs in a process of its own.
    """
    found = dict(options)
    if callable(method := found.get("optimizer")):
        name = getattr(getattr(method, "func", method), "__name__", "optimizer")  # It may be a partial.
        found["optimizer"] = OwnOptimizer(named=name[:LONGEST_NAME], code=Code(method))
    if isinstance(loss := found.get("model"), Loss):
        found["model"] = OwnModel(named=str(loss.name)[:LONGEST_NAME], code=Code(loss))
    if "code" not in found:
        return found
    if not isinstance(library := found["code"], Library):
        from workbench.files.own_code import load_code
        from workbench.helper.hosting import CodeHost

        path = Path(library)
        library = found["code"] = load_code(path, CodeHost(path.name) if hosted else None)
    for name, kinds in (("optimizer", library.optimizers), ("model", library.models)):
        if isinstance(word := found.get(name), str):
            found[name] = next((kind for kind in kinds if kind.called == word), word)
            if found[name] is word and word not in (usual := SETUP_OPTIONS[name].kinds):
                raise UsageError(
                    f"{spell(name, word)} is not one of {listing(usual, 20)}, "
                    f"and {library.file} has only {library.contents}."
                )
    return found
