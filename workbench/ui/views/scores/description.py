"""The tables of the Scores tab in words."""

from collections.abc import Iterator

from workbench.core.models.classifier import Classifier
from workbench.core.models.fitting import Fit
from workbench.core.wording import listing, number
from workbench.ui.views.base.describing import table_in_words
from workbench.ui.views.scores import calibration, confusion


def of_matrices(fit: Fit, classifier: Classifier) -> Iterator[str]:
    found = confusion.Confusions.of(fit, classifier)
    for name, tally in found.tallies.items():
        if tally.confusion is not None:
            cells = (
                (int(amount), true, said)
                for true, row in zip(found.classes, tally.confusion, strict=True)
                for said, amount in zip(found.classes, row, strict=True)
                if amount
            )
            ranked = sorted(cells, key=lambda cell: (cell[1] == cell[2], -cell[0]))
            counts = listing((f"{amount:,} of {true} as {said}" for amount, true, said in ranked), 9)
            yield f"Predicted, {name}: {counts}."
    scores = confusion.matrix_tables(fit, classifier)[-1]
    yield from table_in_words(scores, rows=len(scores.rows))
    yield scores.note


def of_rates(fit: Fit, classifier: Classifier) -> Iterator[str]:
    for table in confusion.rate_tables(fit, classifier):
        yield from table_in_words(table._replace(rows=[row[:-4] for row in table.rows]), rows=4)


def of_calibration(fit: Fit, classifier: Classifier) -> Iterator[str]:
    for table in calibration.tables(fit, classifier):
        said, seen, _ = max(table.rows, key=lambda row: abs(row[0] - row[1]))
        yield (
            f"{table.title}: the bin furthest from the diagonal has a probability of {number(said, 2)}, "
            f"and a share of {number(seen, 2)} in fact."
        )
