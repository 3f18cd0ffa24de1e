"""The public API. It wraps the core's classes, which stay free to change. Keywords are the flags' names."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.api.applying import apply_to_setup
from workbench.api.arrays import classes_as_in_y, in_order_of_y, labelled_table, unlabelled_table
from workbench.api.options import advising, as_keyword
from workbench.api.own_code import with_code
from workbench.api.sources import LAYOUT_OPTIONS, SOURCE_OPTIONS, ChosenSetup, SourceReader
from workbench.api.validating import VALIDATION_OPTIONS, validation_report, with_validation
from workbench.api.window import open_window
from workbench.core.arrays import Floats, Ints
from workbench.core.data.dataset import Dataset
from workbench.core.data.deriving import given_columns
from workbench.core.errors import WorkbenchError as WorkbenchError
from workbench.core.evaluation.report import Report, predict_new_rows, report
from workbench.core.models import fitting
from workbench.core.models import setup as setups
from workbench.core.models.classifier import Prediction
from workbench.core.models.parts.descent import coefficients_along
from workbench.core.models.setup import SETUP_OPTIONS
from workbench.core.objectives.own import Loss as Loss
from workbench.core.project import project
from workbench.core.project.view import PROJECTIONS, View
from workbench.core.wording import count, listing
from workbench.files import projects
from workbench.files.tables.words import sources_of

T = TypeVar("T")

_SETUP_KEYWORDS = (*SETUP_OPTIONS, "log", "code")
_LISTS_OF_NAMES = frozenset(
    {"label", "features", "categorical", "numeric", "classes", "log", "missing", "words", "derive"}
)


class Data:
    """Labelled rows, from `read_table` or `from_arrays`."""

    def __init__(
        self, source: ChosenSetup, reader: SourceReader, classes: NDArray[Any], order: Sequence[str]
    ) -> None:
        self._source, self._reader, self._classes = source, reader, classes
        self._dataset = source.project.dataset
        self._order = order  # Of the columns of a matrix to predict.

    def __len__(self) -> int:
        return len(self._dataset)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {count(len(self), 'row')} of {listing(self.columns)}>"

    @property
    def columns(self) -> list[str]:
        return list(self._dataset.column_names)

    @property
    def classes(self) -> list[Any]:
        """The classes, in the order of the probabilities: strings for a file, and y's values for arrays."""
        return list(self._classes.tolist())


class Project(Data):
    """Data that brings its own setups and view, from `load_project`."""

    @property
    def setups(self) -> list[str]:
        """The titles of the project's setups."""
        return [setup.title for setup in self._source.project.setups]


class Setup:
    """A model and its features: ``Setup(model="svm", l2=0.1, degree=2)``."""

    def __init__(self, **options: Any) -> None:
        self._options = _checked(options, _SETUP_KEYWORDS)
        apply_to_setup(setups.Setup(), self._options, as_keyword)  # Refuses what no data could suit.

    def __repr__(self) -> str:
        shown = {name: value.file if name == "code" else value for name, value in self._options.items()}
        return f"Setup({', '.join(as_keyword(name, value) for name, value in shown.items())})"


Which = Setup | str | int | None  # A title or a number from 1 chooses among a project's setups.


class Path(NamedTuple):
    """The points that an optimizer went through, from step 0."""

    steps: Ints
    weights: Floats  # (points, outputs, 1 + features), intercept first, in the data's units.
    objective: Floats


class Fit:
    """A fitted classifier, from `fit`."""

    def __init__(
        self, data: Data, source: ChosenSetup, result: fitting.Fit, validation: Report | None = None
    ) -> None:
        self._data, self._source, self._fit, self._validation = data, source, result, validation or {}

    def __repr__(self) -> str:
        return f"<Fit: {self._fit.setup.title}, {self._fit.outcome}>"

    def report(self) -> dict[str, Any]:
        """The report that `workbench fit --json` prints, as a dictionary."""
        return report(self._fit) | deepcopy(self._validation)

    def predict(self, rows: Any) -> NDArray[Any]:
        """Each row's class, of shape (rows,); for multilabel data, a 0/1 matrix of shape (rows, classes).

        `rows` is a matrix of shape (rows, columns), a data frame or a path.
        """
        prediction = self._predict(rows)
        if self._fit.classifier.multilabel:
            return replace(self._fit.dataset.labels, masks=prediction.masks).membership.astype(int)
        return self._data._classes[prediction.codes]

    def probabilities(self, rows: Any) -> Floats:
        """The probability of each class for each row, of shape (rows, classes)."""
        table = self._predict(rows).probabilities(len(self._data._classes))
        if table is None:
            raise WorkbenchError(
                f"The model {self._fit.setup.model.called} gives no probabilities for this data."
            )
        return table

    def path(self) -> Path:
        if (descent := self._fit.descent) is None:
            raise WorkbenchError(f"The model {self._fit.setup.model.kind} has no optimizer, and so no path.")
        run, weights = descent.run, coefficients_along(descent)
        return Path(
            run.steps.astype(np.intp), run.weights.copy() if weights is None else weights, run.values.copy()
        )

    def _predict(self, rows: Any) -> Prediction:
        data = self._data
        if isinstance(rows, str | os.PathLike):
            table = data._reader.table_to_predict(rows, data._source)
        else:
            table = unlabelled_table(rows, data._order, data._dataset.conventions)
        return predict_new_rows(self._fit, data._source.rows_to_predict(table, self._fit))


def read_table(path: str | os.PathLike[str], **options: Any) -> Data:
    """Read a file as `workbench fit` does: ``read_table("iris.csv", label="species", holdout=0.25)``."""
    if projects.is_project(path):
        raise WorkbenchError(f"“{os.fspath(path)}” is a project; open it with load_project.")
    options = _checked(options, SOURCE_OPTIONS)
    reader = SourceReader.of(options, as_keyword)
    with advising(as_keyword):
        source = reader.open(path, options.get("test"))
    dataset = source.project.dataset
    return Data(source, reader, np.array(dataset.classes), _matrix_columns(dataset))


def from_arrays(
    X: Any,
    y: Any,
    *,
    columns: Sequence[str] | None = None,
    test: tuple[Any, Any] | None = None,
    **options: Any,
) -> Data:
    """Make data from a matrix or data frame X, of shape (rows, columns), and its labels y.

    y has each row's class, of shape (rows,), or is a 0/1 matrix of shape (rows, labels). `test` is
    another (X, y).
    """
    for_files = {*LAYOUT_OPTIONS, "label", "test", "test_labels_from"} - {"missing", "decimal"}
    options = _checked(options, [name for name in SOURCE_OPTIONS if name not in for_files])
    reader = SourceReader.of(options if test is None else options | {"test": test}, as_keyword)
    table = labelled_table(X, y, reader.layout, columns)
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2):
        raise WorkbenchError("test must be a pair, (X, y).")
    second = None if test is None else labelled_table(test[0], test[1], reader.layout, like=table)
    features = table.column_names[: -len(table.declared.label)]
    with advising(as_keyword):
        source = reader.source(table, second)
    dataset = in_order_of_y(source.project.dataset, table)
    source = replace(source, project=replace(source.project, dataset=dataset))
    order = [name for name in features if name != dataset.counted_by]
    return Data(source, reader, classes_as_in_y(dataset.labels, [y] if test is None else [y, test[1]]), order)


def load_project(path: str | os.PathLike[str]) -> Project:
    """Open a saved project, whatever its name ends in."""
    saved, view = projects.load_project(path)
    dataset = saved.dataset
    reader = SourceReader.of({}, as_keyword)
    return Project(ChosenSetup(saved, view=view), reader, np.array(dataset.classes), _matrix_columns(dataset))


def save_project(
    path: str | os.PathLike[str], source: Data | Fit, setup: Which = None, *, projection: str | None = None
) -> None:
    """Save what `show` would open. The name must end in `.workbench`."""
    if not projects.has_project_ending(path):
        raise WorkbenchError(f"“{os.fspath(path)}” does not end in {projects.SUFFIX}.")
    projects.save_project(path, *_scene(source, setup, projection))


def fit(data: Data, setup: Which = None, **options: Any) -> Fit:
    """Fit a setup, or a project's by title or number. Keywords add to its settings or replace them."""
    with advising(as_keyword):
        options = _checked(options, (*_SETUP_KEYWORDS, *VALIDATION_OPTIONS))
        asked = {name: options.pop(name) for name in VALIDATION_OPTIONS if name in options}
        source, options = _arranged(data, setup, options)
        source = with_validation(source, asked, as_keyword)
        return Fit(data, source, source.fit(options, as_keyword), validation_report(source, asked))


def show(source: Data | Fit | None = None, setup: Which = None, *, projection: str | None = None) -> None:
    """Open the window on data or a project, perhaps with a setup, or on a fit. Returns when it is closed."""
    is_bare = source is None and setup is None and projection is None
    open_window(None if is_bare else _scene(source, setup, projection))


def _matrix_columns(dataset: Dataset) -> Sequence[str]:
    """The names of the columns of a matrix to predict, in order."""
    given = given_columns(dataset, dataset.default_columns)
    return sources_of(dataset.columns[dataset.index_of(name)] for name in given)


def _scene(source: Data | Fit | None, setup: Which, projection: str | None) -> tuple[project.Project, View]:
    if setup is not None and not isinstance(source, Data):
        raise TypeError("A setup needs data to go with it.")
    arranged = source._source if isinstance(source, Fit) else _arranged(source, setup, {})[0]
    if projection is not None:
        if projection not in PROJECTIONS:
            raise WorkbenchError(f"There is no projection “{projection}”. There are {listing(PROJECTIONS)}.")
        arranged = arranged.looking(projection=projection)
    return arranged.project, arranged.view


def _arranged(
    data: Data | None, setup: Which, options: Mapping[str, Any]
) -> tuple[ChosenSetup, dict[str, Any]]:
    """The data with the setup in place and chosen, and all the keywords that went into that setup."""
    source, given = _expect(data, Data)._source, _checked(options, _SETUP_KEYWORDS)
    if isinstance(data, Project) and isinstance(setup, str | int):
        source = source.choosing(str(setup))
    elif setup is not None:
        source = source.with_setup(setups.Setup())
        given = _checked(_expect(setup, Setup)._options | dict(options), _SETUP_KEYWORDS)
    return source.with_options(given, as_keyword), given


def _expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"Expected workbench.{kind.__name__}, not {type(value).__name__}.")
    return value


def _checked(options: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Validates keywords, and converts them to the form that flags are parsed to. Drops any that is None."""
    checked = {}
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"There is no keyword {name!r}. The keywords are {listing(known, 60)}.")
        value = value.tolist() if hasattr(value, "tolist") else value
        if value is not None and name in _LISTS_OF_NAMES:
            several = isinstance(value, Iterable) and not isinstance(value, str)
            checked[name] = tuple(map(str, value if several else [value]))
        elif value is not None:
            checked[name] = tuple(value) if isinstance(value, list) else value
    return with_code(checked, as_keyword)
