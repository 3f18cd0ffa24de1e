"""Whether what is given a probability of p happens in a share p of the rows."""

from collections.abc import Iterator

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.evaluation import ranking
from workbench.core.models.classifier import Classifier
from workbench.core.models.fitting import Fit
from workbench.files.number_tables import NumberTable
from workbench.ui.canvas.canvas import Layers
from workbench.ui.canvas.captions import Key, Legend, Note
from workbench.ui.canvas.marks import Dots, Lines, Mark
from workbench.ui.canvas.ticks import Scale
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme
from workbench.ui.views.scores.charts import TRAIN, Chart, groups_of, predicted

_TITLES = ("predicted probability", "observed share")
_WHY_NONE = "This model gives no probabilities, so it has no calibration."


def _bins(fit: Fit, classifier: Classifier) -> Iterator[tuple[str, Floats, Ints]]:
    for name, rows in groups_of(fit).items():
        prediction, member = predicted(fit, classifier, rows)
        assert prediction.log_probabilities is not None
        chances = np.nan_to_num(np.exp(prediction.log_probabilities[-len(member) :]))
        yield name, *ranking.calibration(chances, member)


def chart(fit: Fit, classifier: Classifier, theme: Theme) -> Chart | str:
    if not classifier.has_probabilities:
        return _WHY_NONE
    marks, keys, colour = list[Mark](), [], theme.setups[fit.setup.id]
    for name, points, sizes in _bins(fit, classifier):
        dashed = name != TRAIN
        marks.append(Lines([points], colour, 1.3, dashed))
        for point, size in zip(points, np.round(4 + 9 * np.sqrt(sizes / sizes.max())), strict=True):
            marks.append(Dots(point, Marker("circle", size, theme.card if dashed else colour, colour, 1.3)))
        keys.append(Key(name, colour, dashed=dashed))
    note = Note(f"{ranking.BINS} bins, sized by count{'' if classifier.is_binary else ', classes pooled'}")
    layers: Layers = {
        "ideal": [Lines([np.array([(0.0, 0.0), (1.0, 1.0)])], theme.border)],
        "notes": [Legend(keys, "top left"), note],
        "bins": marks,
    }
    return Chart(layers, (Scale(_TITLES[0]), Scale(_TITLES[1])))


def tables(fit: Fit, classifier: Classifier) -> list[NumberTable]:
    if not classifier.has_probabilities:
        raise WorkbenchError(_WHY_NONE)
    return [
        NumberTable.of_columns(
            {**dict(zip(_TITLES, points.T, strict=True)), "count": sizes},
            f"Calibration, {name}{'' if classifier.is_binary else ', classes pooled'}",
        )
        for name, points, sizes in _bins(fit, classifier)
    ]
