"""`workbench export` fits, and writes a picture, a table or a script. Only pictures load Qt."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import get_args, get_type_hints

from workbench.api.options import OptionValues, advising, as_flag
from workbench.api.own_code import with_code
from workbench.api.sources import ChosenSetup, SourceReader
from workbench.cli.fit import fit_and_describe, save_if_asked
from workbench.cli.flags import names_in, parser_with_flags
from workbench.cli.opening import open_source
from workbench.cli.usage import Parser
from workbench.core.errors import UsageError, WorkbenchError
from workbench.core.geometry.projection import objection
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.timeline import Timeline
from workbench.core.models.tree.tree import Tree
from workbench.core.project.layers import LAYERS
from workbench.core.project.view import Camera, View
from workbench.core.validation.studies import STUDIES, study_report
from workbench.core.wording import count, listing
from workbench.files.results import write_path, write_predictions
from workbench.files.scripts import write_script
from workbench.files.studies import rows_of, write_rows

_STILLS = (".png", ".svg", ".pdf")
_PICTURES = (*_STILLS, ".gif")
_ENDINGS = (*_PICTURES, ".csv", ".py")
_LOOKS = ("plot", "width", "height", "scale", "dark", "notes")
_CHOICES = {
    "projection": "The data plot's axes: two columns, or a projection of all that the model uses.",
    "chart": "What the scores plot shows.",
    "measure": "What the loss plot shows.",
    "pace": "What runs are compared by, in the loss plot and the playback.",
    "surface": "What shades the weights plot.",
    "sweep_measure": "What the sweep and the learning curve show.",
    "comparison": "What the comparison shows.",
    "relief": "What a generative model's surface shows in score-3d.",
}
_OF_VIEW = (
    "layers",
    "side_by_side",
    "held_out_curve",
    "camera",
    "lift",
    "node",
    *_CHOICES,
)  # Named as the view's fields.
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
}
_TAB_OF = {name: _PLOT_OF[name] for name in ("chart", "measure")}
_ENDINGS_OF = dict.fromkeys([*_LOOKS, *_OF_VIEW, "show"], _PICTURES) | {
    "step": (*_STILLS, ".csv"),
    "path": (".csv",),
    "plot": (*_PICTURES, ".csv"),
}


def run(words: Sequence[str]) -> int:
    options = _parser().read(words)
    out = Path(options["out"])
    ending = out.suffix.lower()
    if must_project := options.get("plot") == "projection":  # It is the data plot, on other axes.
        options = {**options, "plot": "data"}
    _check_usage(options, out, ending)
    _check_axes(options, must_project=must_project)
    options = with_code(options, as_flag, hosted=True)
    reader = SourceReader.of(options, as_flag)
    with advising(as_flag):
        source = _framed(open_source(options, reader), options, ending)
        fit, text = fit_and_describe(source, options, reader)
        source = _projected(source, fit, options, must_project=must_project)
        written = _write(source, fit, out, ending, options)
    save_if_asked(source, options)
    print(text)
    if "json" not in options:
        print(f"\nWrote {listing(f'“{path}”' for path in written)}{_moment(fit, source, options, ending)}.")
    return 0


def _parser() -> Parser:
    parser = parser_with_flags(
        "workbench export",
        "workbench export SOURCE OUT [flags]",
        "Fit as `workbench fit` does, and write a picture, a table of results or a script.",
    )
    parser.add_argument("out", metavar="OUT", help=f"Its ending says what to write: {', '.join(_ENDINGS)}.")
    flag = parser.add_argument_group("what is written").add_argument
    flag(
        "--plot",
        metavar="NAME",
        help="Which plot; projection, for projected data; or all, the window's three. Default: data.",
    )
    flag("--width", type=int, metavar="PIXELS", help="The picture's width, in logical pixels.")
    flag("--height", type=int, metavar="PIXELS", help="The picture's height, in logical pixels.")
    flag("--scale", type=float, metavar="X", help="How many pixels of the file make one logical pixel.")
    flag("--dark", action="store_true", help="Draw in the dark theme.")
    flag(
        "--notes",
        action=argparse.BooleanOptionalAction,
        help="The small print that says what is sliced, scaled, approximate or not drawn. Default: on.",
    )
    flag("--show", type=names_in, metavar="COLS", help="The two columns on the axes.")
    flag(
        "--layers",
        type=_layers,
        action="extend",
        metavar="NAMES",
        help=f"All that is drawn with the points: any of {', '.join(LAYERS)}; or none.",
    )
    flag("--side-by-side", action=argparse.BooleanOptionalAction, help="A data plot for each setup.")
    for name, about in _CHOICES.items():
        flag(f"--{name.replace('_', '-')}", choices=_words_of(get_type_hints(View)[name]), help=about)
    flag(
        "--held-out-curve",
        action=argparse.BooleanOptionalAction,
        help="In the sweep, also the held-out rows.",
    )
    flag(
        "--camera", type=_camera, metavar="AZ,EL", help="For the 3D plots: azimuth and elevation in degrees."
    )
    flag("--lift", type=_share, metavar="SHARE", help="In lift-3d, how far the points have risen, 0 to 1.")
    flag(
        "--node",
        type=_node,
        metavar="WAY",
        help="A tree's chosen node: root, or L (yes) and R (no), as in LR.",
    )
    flag("--step", type=_step, metavar="K", help="The model after this many steps.")
    flag("--path", action="store_true", help="For .csv: a row for each step in place of the predictions.")
    return parser


def _words_of(kind: object) -> list[str]:
    return [
        word for part in get_args(kind) for word in ([part] if isinstance(part, str) else _words_of(part))
    ]


def _step(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number from 0 up")
    return int(text)


def _node(text: str) -> str:
    if text != "root" and (not text or text.strip("LR")):
        raise argparse.ArgumentTypeError(f"“{text}” is not root, or a way from it such as LR")
    return text.removeprefix("root")


def _camera(text: str) -> Camera:
    try:
        azimuth, elevation = map(float, text.split(","))
        return Camera(azimuth=azimuth, elevation=elevation)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"“{text}” is not an azimuth from −360 to 360 and an elevation from 0 to 90, such as 40,25"
        ) from None


def _share(text: str) -> float:
    try:
        return View(lift=float(text)).lift
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is not a number from 0 to 1") from None


def _layers(text: str) -> list[str]:
    names = [] if text == "none" else names_in(text)
    for name in names:
        if name not in LAYERS:
            raise argparse.ArgumentTypeError(f"“{name}” is not one of {listing(LAYERS, len(LAYERS))}")
    return names


def _check_usage(options: OptionValues, out: Path, ending: str) -> None:
    if ending not in _ENDINGS:
        raise UsageError(f"“{out}” must end in one of {', '.join(_ENDINGS)}, which says what to write.")
    for name, endings in _ENDINGS_OF.items():
        if name in options and ending not in endings:
            flag = as_flag(name, options[name] is not False)
            raise UsageError(f"{flag} does not apply to {ending}; it is for {listing(endings)}.")
    if (
        ending == ".csv"
        and "plot" in options
        and (options["plot"] not in STUDIES or options.keys() & {"path", "step"})
    ):
        raise UsageError(f"--plot does not apply to .csv, except for the whole tables of {listing(STUDIES)}.")
    for name, plot in _PLOT_OF.items():
        if options.get(name) and options.get("plot", "data") not in (plot, "all"):
            raise UsageError(f"{as_flag(name, options[name])} needs --plot {plot}, or --plot all.")
    if "camera" in options and not options.get("plot", "data").endswith(("-3d", "all")):
        raise UsageError("--camera needs --plot surface-3d, score-3d or lift-3d.")
    if _TAB_OF.keys() <= options.keys():
        raise UsageError("--chart and --measure each choose the third plot of --plot all; give only one.")
    if "path" in options and "step" in options:
        raise UsageError("--step does not apply with --path, which writes every step.")
    for name, title in {
        "source": "SOURCE",
        "test": "--test",
        "predict": "--predict",
        "code": "--code",
    }.items():
        if name in options and _is_same_file(out, options[name]):
            raise UsageError(f"“{out}” is the file of {title}, which would be lost. Choose another name.")


def _check_axes(options: OptionValues, *, must_project: bool) -> None:
    kind = options.get("projection")
    if "show" in options and (must_project or kind not in (None, "columns")):
        raise UsageError("--show puts columns on the axes, so it does not apply to a projection.")
    if must_project and kind == "columns":
        raise UsageError("--projection columns does not apply to --plot projection.")


def _projected(source: ChosenSetup, fit: Fit, options: OptionValues, *, must_project: bool) -> ChosenSetup:
    """Settles which projection is drawn, and refuses one that was asked for but does not suit the fit."""
    kind = source.view.projection
    if must_project and kind in ("auto", "columns"):
        kind = "principal" if objection("score", fit) else "score"
    is_asked = (must_project or "projection" in options) and kind not in ("auto", "columns")
    if is_asked and (why := objection(kind, fit)):
        raise WorkbenchError(f"{why}. Choose another --projection, or other --features.")
    return source.looking(projection=kind)


def _is_same_file(out: Path, other: str) -> bool:
    try:
        return out.samefile(other)
    except OSError:  # One of them does not exist.
        return False


def _framed(source: ChosenSetup, options: OptionValues, ending: str) -> ChosenSetup:
    dataset = source.project.dataset
    if "show" in options:
        shown, axes = source.columns(options["show"]), min(2, len(dataset.columns))
        if len(shown) != axes:
            raise WorkbenchError(f"--show needs {count(axes, 'different column')}, not {len(shown)}.")
        source = source.looking(shown=tuple(dataset.column_names[dataset.index_of(name)] for name in shown))
        source = source.looking(projection="columns")
    if "node" in options and not source.setup.offers(Tree):
        raise WorkbenchError(f"--node does not apply to {source.setup.title}, which is not a tree.")
    if "step" in options:
        drawn = source.project.setups if ending in _PICTURES else (source.setup,)
        if not any(setup.offers(Timeline) for setup in drawn):
            raise WorkbenchError(f"--step does not apply to {source.setup.title}, which takes no steps.")
        source = source.looking(step=options["step"])
    changes = {name: options[name] for name in _OF_VIEW if name in options}
    for name in _TAB_OF.keys() & options.keys():
        changes["tab"] = _TAB_OF[name]
    if "layers" in options:
        changes["layers"] = tuple(dict.fromkeys(options["layers"]))
    return source.looking(**changes)


def _write(source: ChosenSetup, fit: Fit, out: Path, ending: str, options: OptionValues) -> list[Path]:
    if ending == ".py":
        return write_script(fit, out, source.project.set_aside)
    if "path" in options:
        write_path(fit, out)
    elif ending == ".csv" and "plot" in options:
        write_rows(rows_of(options["plot"], study_report(options["plot"], source.project, source.view)), out)
    elif ending == ".csv":
        write_predictions(fit, out, options.get("step"))
    else:
        # Off the screen, Qt sees none of Windows' own fonts, which names in other scripts need.
        os.environ["QT_QPA_PLATFORM"] = "windows" if os.name == "nt" else "offscreen"
        from workbench.ui.export.headless import export_picture

        export_picture(source.project, source.view, out, **{n: options[n] for n in _LOOKS if n in options})
    return [out]


def _moment(fit: Fit, source: ChosenSetup, options: OptionValues, ending: str) -> str:
    """The words “, at step k of n” for the step that was really written, or "" if there is none.

    The summary is about the last step, and a long run does not record every step.
    """
    step = source.view.step if ending in _STILLS else options.get("step")
    if step is None or fit.timeline is None:
        return ""
    if ending in _STILLS and source.view.pace != "step" and len(source.project.setups) > 1:
        return ""  # Each run is at a step of its own, which the legend gives.
    return f", at step {fit.recorded_step(step):,} of {fit.timeline.last_step:,}"
