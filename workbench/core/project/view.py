"""How a project is being looked at. It is saved with the project, but stands outside undo."""

from dataclasses import field
from typing import Literal, NamedTuple

from workbench.core.data.dataset import Dataset
from workbench.core.models.parts.timeline import Measure, Pace
from workbench.core.models.thresholds import MistakeCosts
from workbench.core.project.layers import LAYERS
from workbench.core.settings import setting, settings


class MenuText(NamedTuple):
    title: str
    about: str


Projection = Literal["auto", "columns", "score", "principal", "fisher"]
PROJECTIONS: dict[Projection, MenuText] = {
    "auto": MenuText(
        "Automatic", "The score for a two-class linear model of over two columns; else columns."
    ),
    "columns": MenuText("Columns", "Two columns of your choice. Points can be placed and moved."),
    "score": MenuText("Score", "A two-class model's score against the main direction across it. Exact."),
    "principal": MenuText(
        "Principal components", "The two directions in which the model's columns vary most."
    ),
    "fisher": MenuText("Fisher’s discriminants", "The directions that best separate the classes' means."),
}
NUMBER_PROJECTIONS: dict[Projection, MenuText] = {
    "auto": MenuText("Automatic", "Predicted against actual for a model of over two columns; else columns."),
    "columns": PROJECTIONS["columns"],
    "score": MenuText("Predicted against actual", "Each row's prediction across, and its target up."),
    "principal": PROJECTIONS["principal"],
}


def projections_for(dataset: Dataset) -> dict[Projection, MenuText]:
    if dataset.is_unlabelled:
        return {name: text for name, text in PROJECTIONS.items() if name not in ("score", "fisher")}
    return PROJECTIONS if dataset.target is None else NUMBER_PROJECTIONS


Limits = tuple[float, float, float, float]  # Left, right, bottom, top.


PANES = {"data": "Data", "upper": "Weights or likelihoods", "details": "Tabs"}


class Segment(NamedTuple):
    from_x: float
    from_y: float
    to_x: float
    to_y: float


ScoreChart = Literal["confusion", "rates", "roc", "precision-recall", "curves", "calibration"]

MOST_SAMPLES = 100_000  # For bias and variance.
MOST_SWEPT = 200  # Values of one setting.
CriterionName = Literal[
    "errors",
    "log-loss",
    "recall",
    "specificity",
    "precision",
    "f1",
    "mistake-cost",
    "aic",
    "mse",
    "bic",
    "likelihood",
]
SweepMeasure = Literal[CriterionName, "weights", "steps", "evidence"]


@settings
class Swept:
    """A setting to sweep, by its keyword. Without values, its usual range is taken."""

    name: str
    values: tuple[float, ...] = field(default=(), metadata={"max_length": MOST_SWEPT})


@settings
class Camera:
    """Where the 3D views are seen from, in degrees. At azimuth 0 the first axis runs to the right."""

    azimuth: float = field(default=-25.0, metadata={"ge": -360, "le": 360})
    elevation: float = field(default=28.0, metadata={"ge": 0, "le": 90})
    zoom: float = field(default=1.0, metadata={"ge": 0.5, "le": 4})

    def turned(self, around: float, up: float) -> "Camera":
        return Camera(
            azimuth=float((self.azimuth + around + 180) % 360 - 180),
            elevation=float(min(max(self.elevation + up, 0), 90)),
            zoom=self.zoom,
        )


ListedRows = Literal["all", "selected", "mistakes", "training", "held-out", "held-out mistakes"]
LISTED_ROWS: dict[ListedRows, str] = {
    "all": "All rows",
    "selected": "Selected rows",
    "mistakes": "Mistakes",
    "training": "Training rows",
    "held-out": "Held-out rows",
    "held-out mistakes": "Held-out mistakes",
}
# Nearly every prediction of a number is wrong, so its mistakes are put in order and none is left out.
LISTED_ROWS_OF_NUMBERS = LISTED_ROWS | {
    "mistakes": "Largest residuals first",
    "held-out mistakes": "Held-out rows, largest residuals first",
}


@settings
class TableChoices:
    """Which rows the table lists, and in what order."""

    rows: ListedRows = "all"
    rule: str = ""
    sort: str = ""  # A column's key. Without one, mistakes come by confidence, and other rows as they stand.
    descending: bool = False

    @property
    def needs_fit(self) -> bool:
        return "mistakes" in self.rows


MOST_PAIRED = 8  # Columns.
TypedValues = tuple[tuple[str, float | str], ...]  # Columns, each with a number or a level.


@settings
class View:
    setup: int = 0  # The id of the one being edited.
    shown: tuple[str, ...] | None = None  # The columns on the axes. None is the first two.
    window: Limits | None = None  # What must be visible of the data's plane. None fits the points.
    equal_aspect: bool | None = None  # None chooses by how alike the columns' ranges are.
    log_axes: bool = False
    projection: Projection = "columns"  # A table that is newly opened starts with "auto".
    projection_window: Limits | None = None  # None follows the points.
    layers: tuple[str, ...] = tuple(name for name, layer in LAYERS.items() if layer.usual)
    mass: float = setting(
        0.9,
        "Contour mass",
        "The probability that each class's outer ellipse encloses. The inner one, if it fits, holds 50%.",
        ge=0.01,
        le=0.9999,
        slider=(0.05, 0.99),
    )
    step: int | None = field(default=None, metadata={"ge": 0})  # The playhead. None is the end.
    plane: tuple[int, int] | None = None  # The two weights on the axes. None chooses.
    weights_window: Limits | None = None  # None follows the path.
    along: str = ""  # The column of the likelihood plot.
    path_plane: bool = False  # In place of two weights, the plane that holds most of the path.
    surface: Literal["objective", "errors", "loss", "prior"] = "objective"
    tab: str = ""  # Empty is the one that suits the model.
    measure: Measure | None = None  # None is the one that suits the model.
    pace: Pace = "step"
    chart: ScoreChart = "confusion"
    swept: tuple[Swept, ...] = field(default=(), metadata={"max_length": 2})  # None given chooses one.
    sweep_measure: SweepMeasure | None = None  # None is the one that picks the best value.
    best_by: CriterionName | None = None  # What picks that value. None is the log loss or the errors.
    # For the mistake cost, once the model's threshold has been set directly.
    sweep_costs: MistakeCosts = None
    held_out_curve: bool = False
    bias_by: Swept | None = None  # What bias and variance are plotted against. None chooses.
    bias_samples: int = field(default=200, metadata={"ge": 2, "le": MOST_SAMPLES})
    fold: int = field(default=0, metadata={"ge": 0})  # The one on show, from 0.
    comparison: Literal["table", "rates", "roc", "precision-recall"] = "table"
    camera: Camera = field(default_factory=Camera)
    relief: Literal["hills", "output"] = "hills"  # Of a generative model, in 3D.
    lift: float = field(default=1.0, metadata={"ge": 0, "le": 1})  # How far the lifted points have risen.
    side_by_side: bool = False
    probe: tuple[float, float] | None = None  # Where the probe is pinned.
    # The chosen node of a tree, as its way from the root: L for yes and R for no.
    node: str | None = field(default=None, metadata={"pattern": "^[LR]*$"})
    tree_class: str = ""  # The class whose tree of a round is shown. Empty is the first.
    tree: int | None = field(default=None, metadata={"ge": 0})  # The chosen one of a forest, from 0.
    section: Segment | None = None  # The user's line for the cross-section.
    # The seed of the fan, and of all that a model draws.
    resample: int = field(default=0, metadata={"ge": 0})
    table: TableChoices = field(default_factory=TableChoices)
    first_column: int = field(default=0, metadata={"ge": 0})  # At the top of the Columns view.
    pairs: tuple[str, ...] | None = field(default=None, metadata={"max_length": MOST_PAIRED})  # None chooses.
    case: TypedValues = ()  # The new case.
    enlarged: bool = False  # A view of the data has the upper pane's room too.
    panes: tuple[str, ...] = tuple(PANES)
    # The settings offered when presenting, by path. None is the usual.
    sliders: tuple[str, ...] | None = None


def paired_columns(dataset: Dataset, view: View) -> tuple[str, ...]:
    """Return the columns of the pairs plot. Unless the view names some, numbers come before categories."""
    named = tuple(name for name in dict.fromkeys(view.pairs or ()) if name in dataset.column_names)
    if named or view.pairs == ():
        return named
    first = sorted(dataset.columns, key=lambda column: (not column.is_target, column.categorical))[
        :MOST_PAIRED
    ]
    return tuple(column.name for column in dataset.columns if column in first)
