"""What can go wrong in EM, in plain words."""

from collections.abc import Iterator

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.data.training import Training
from workbench.core.errors import Diagnosis, Remedy
from workbench.core.models.covariance import FLOOR
from workbench.core.models.mixture.components import Components
from workbench.core.models.mixture.timeline import EmTimeline
from workbench.core.wording import count, listing

_NO_POINTS = 1e-3  # Of a row.


def em_diagnoses(training: Training, timeline: EmTimeline, last: Components) -> Iterator[Diagnosis]:
    amount = last.per_class
    fewer = Remedy(f"Use {count(amount - 1, 'component')}", {"model.components": amount - 1})
    remedy = fewer if amount > 1 else None
    distinct = [len(np.unique(run.stages[0].means, axis=0)) for run in timeline.runs]
    if (least := min(distinct)) < amount:
        where = training.dataset.classes[last.classes[distinct.index(least)]]
        yield Diagnosis(
            "empty-component",
            f"The {amount} components{f' of class {where}' if len(distinct) > 1 else ''} start at only "
            f"{count(least, 'different place')}, so some add nothing. Each needs a point of its own.",
            Remedy(f"Use {count(least, 'component')}", {"model.components": least}),
        )
    elif len(empty := np.flatnonzero(last.weights * _class_rows(training, amount) < _NO_POINTS)):
        yield Diagnosis(
            "empty-component",
            f"{_named(training, last, empty)} {'has' if len(empty) == 1 else 'have'} no points: others are "
            "nearer to every one. Try another start, or fewer components.",
            remedy,
        )
    if len(last.floored):
        yield _collapse(training, timeline, last, remedy)


def _class_rows(training: Training, amount: int) -> Ints:
    return np.repeat(np.count_nonzero(training.membership, axis=1), amount)


def _named(training: Training, components: Components, places: Ints) -> str:
    names = [str(place % components.per_class + 1) for place in places]
    named = f"Component{'s' if len(names) > 1 else ''} {listing(names, 3)}"
    if len(components.classes) < 2:
        return named
    owners = [training.dataset.classes[code] for code in np.unique(components.owners[places])]
    if len(owners) == 1:
        return f"{named} of class {owners[0]}"
    return f"{count(len(names), 'component')} of classes {listing(owners, 3)}"


def _collapse(training: Training, timeline: EmTimeline, last: Components, fewer: Remedy | None) -> Diagnosis:
    step = 2 * int(np.concatenate([run.floored_at for run in timeline.runs])[last.floored].min())
    columns = [training.dataset.columns[index] for index in training.used]
    numbers = tuple(column.name for column in columns if not column.categorical)
    cause, remedy = "points that do not spread in every direction", fewer
    if len(numbers) < len(columns):
        cause = "points that share a category, or do not spread in some other direction"
        remedy = Remedy("Leave out the categories", {"features.columns": numbers}) if numbers else None
    return Diagnosis(
        "singular-covariance",
        f"{_named(training, last, last.floored)} collapsed onto {cause}, so the likelihood could grow "
        f"without end. From step {step:,} a floor of {FLOOR:.1%} of the columns' variance holds the "
        "covariance open, so the log likelihood can fall there, and depends on that floor.",
        remedy,
    )
