"""The options that say what a picture shows, for `workbench export` and `Fit.plot` alike."""

from collections.abc import Sequence
from typing import Any, get_args, get_type_hints

from workbench.api.options import OptionValues, Spell
from workbench.api.sources import ChosenSetup
from workbench.core.errors import UsageError, WorkbenchError
from workbench.core.geometry.projection import objection
from workbench.core.models.fitting import Fit
from workbench.core.models.forest.grove import Grove
from workbench.core.models.parts.timeline import Timeline
from workbench.core.models.setup import Setup
from workbench.core.models.tree.tree import Tree
from workbench.core.project.view import MOST_PAIRED, View
from workbench.core.wording import count

LOOKS = ("plot", "width", "height", "scale", "dark", "notes")
CHOICES = {
    "projection": "The data plot's axes: two columns, or a projection of all that the model uses.",
    "chart": "What the scores plot shows.",
    "measure": "What the loss plot shows.",
    "pace": "What runs are compared by, in the loss plot and the playback.",
    "surface": "What shades the weights plot.",
    "sweep_measure": "What the sweep and the learning curve show.",
    "comparison": "What the comparison shows.",
    "relief": "What a generative model's surface shows in score-3d.",
}
# Named as the view's fields.
OF_VIEW = (
    "layers",
    "side_by_side",
    "held_out_curve",
    "camera",
    "lift",
    "node",
    "tree",
    "tree_class",
    "pairs",
    *CHOICES,
)
_PLOT_OF = {
    "chart": "scores",
    "measure": "loss",
    "surface": "weights",
    "side_by_side": "data",
    "projection": "data",
    "held_out_curve": "sweep",
    "comparison": "comparison",
    "relief": "score-3d",
    "lift": "lift-3d",
    "tree_class": "residual-tree",
    "pairs": "pairs",
}
_TAB_OF = {name: _PLOT_OF[name] for name in ("chart", "measure")}


def choices_of(name: str) -> list[str]:
    """The words that one of `CHOICES` may be."""

    def words_of(kind: object) -> list[str]:
        parts = get_args(kind)
        return [word for part in parts for word in ([part] if isinstance(part, str) else words_of(part))]

    return words_of(get_type_hints(View)[name])


def looks_of(options: OptionValues) -> dict[str, Any]:
    """The options that lay a picture out. A projection is the data plot, on other axes."""
    looks = {name: options[name] for name in LOOKS if name in options}
    return looks | {"plot": "data"} if looks.get("plot") == "projection" else looks


def check_framing(options: OptionValues, spell: Spell) -> None:
    """Refuses the options that do not go together, whatever the data."""
    plot, must_project = looks_of(options).get("plot", "data"), options.get("plot") == "projection"
    for name, own in _PLOT_OF.items():
        if options.get(name) and plot not in (own, "all"):
            raise UsageError(
                f"{spell(name, options[name])} needs {spell('plot', own)}, or {spell('plot', 'all')}."
            )
    if "camera" in options and not plot.endswith(("-3d", "all")):
        raise UsageError(f"{spell('camera', ...)} needs {spell('plot', 'surface-3d')}, score-3d or lift-3d.")
    if _TAB_OF.keys() <= options.keys():
        both = " and ".join(spell(name, ...) for name in _TAB_OF)
        raise UsageError(f"{both} each choose the third plot of {spell('plot', 'all')}; give only one.")
    kind = options.get("projection")
    if "show" in options and (must_project or kind not in (None, "columns")):
        raise UsageError(
            f"{spell('show', ...)} puts columns on the axes, so it does not apply to a projection."
        )
    if must_project and kind == "columns":
        raise UsageError(f"{spell('projection', kind)} does not apply to {spell('plot', 'projection')}.")


def framed(source: ChosenSetup, options: OptionValues, drawn: Sequence[Setup], spell: Spell) -> ChosenSetup:
    """Puts the options into the view. `drawn` are the setups that a step may be of."""
    dataset, title = source.project.dataset, source.setup.title
    if "show" in options:
        shown, axes = source.columns(options["show"]), min(2, len(dataset.columns))
        if len(shown) != axes:
            raise WorkbenchError(
                f"{spell('show', ...)} needs {count(axes, 'different column')}, not {len(shown)}."
            )
        source = source.looking(shown=tuple(dataset.column_names[dataset.index_of(name)] for name in shown))
        source = source.looking(projection="columns")
    if "tree" in options and not source.setup.offers(Grove):
        raise WorkbenchError(f"{spell('tree', ...)} does not apply to {title}, which is not a forest.")
    if "node" in options and not (source.setup.offers(Tree) or "tree" in options):
        raise WorkbenchError(f"{spell('node', ...)} does not apply to {title}, which is not a tree.")
    if "tree_class" in options and (len(dataset.classes) < 3 or options["tree_class"] not in dataset.classes):
        raise WorkbenchError(
            f"{spell('tree_class', options['tree_class'])} must name one of three or more classes."
        )
    if "step" in options:
        if not any(setup.offers(Timeline) for setup in drawn):
            raise WorkbenchError(f"{spell('step', ...)} does not apply to {title}, which takes no steps.")
        source = source.looking(step=options["step"])
    changes = {name: options[name] for name in OF_VIEW if name in options}
    for name in _TAB_OF.keys() & options.keys():
        changes["tab"] = _TAB_OF[name]
    if "pairs" in options:
        paired = source.columns(options["pairs"])
        if not 0 < len(paired) <= MOST_PAIRED:
            raise WorkbenchError(
                f"{spell('pairs', ...)} takes 1 to {MOST_PAIRED} columns, not {len(paired)}."
            )
        changes["pairs"] = tuple(dataset.column_names[dataset.index_of(name)] for name in paired)
        changes["tab"] = "pairs"
    if "tree" in options:
        if options["tree"] < 1:
            raise UsageError(f"{spell('tree', ...)} counts from 1.")
        changes["tree"] = options["tree"] - 1
    if "layers" in options:
        changes["layers"] = tuple(dict.fromkeys(options["layers"]))
    return source.looking(**changes)


def check_tree(source: ChosenSetup, fit: Fit, options: OptionValues, spell: Spell) -> None:
    """Refuse a tree that the forest has not grown by the step that is shown."""
    if "tree" in options and options["tree"] > (grown := fit.need(Timeline).index_at(source.view.step)):
        raise WorkbenchError(
            f"{spell('tree', options['tree'])} is beyond the forest’s {count(grown, 'tree')}."
        )


def projected(source: ChosenSetup, fit: Fit, options: OptionValues, spell: Spell) -> ChosenSetup:
    """Settles which projection is drawn, and refuses one that was asked for but does not suit the fit."""
    kind, must_project = source.view.projection, options.get("plot") == "projection"
    if must_project and kind in ("auto", "columns"):
        kind = "principal" if objection("score", fit) else "score"
    is_asked = (must_project or "projection" in options) and kind not in ("auto", "columns")
    if is_asked and (why := objection(kind, fit)):
        raise WorkbenchError(
            f"{why}. Choose another {spell('projection', ...)}, or other {spell('features', ...)}."
        )
    return source.looking(projection=kind)
