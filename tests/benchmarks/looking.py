"""The time from a menu entry, or a click on a heading, until a view of the data is painted in full."""

from statistics import median
from time import perf_counter

import numpy as np

from tests.benchmarks.figures import finish, options
from tests.benchmarks.rig import running
from workbench.core.data.dataset import Column, Dataset, Labels, masks_of
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project
from workbench.core.settings import changed


def main(view, rows, columns):
    random, times = np.random.default_rng(0), []
    codes = random.integers(2, size=rows)
    values = random.normal(size=(rows, columns)) + codes[:, None]
    dataset = Dataset.of(
        [Column(f"x{n}") for n in range(columns)], values, Labels(("A", "B"), masks_of(codes))
    )
    with running(Project(dataset, (changed(Setup(), {"features.columns": ("x0", "x1")}),))) as rig:
        document = rig.workspace.document
        for turn in range(5):
            document.look(tab="loss")
            # An edit, so that nothing is remembered from the turn before.
            document.edit_data("Move", dataset.with_values(np.array([0]), [0], np.array([[turn]])))
            if view == "sorted":
                rig.commands["look:table"].trigger()
            rig.settle()
            began = perf_counter()
            if view == "sorted":
                rig.details.view().grid.horizontalHeader().sectionClicked.emit(3 + turn)
            else:
                rig.commands[f"look:{view}"].trigger()
            rig.until(lambda: rig.is_idle)
            times.append(perf_counter() - began)
            shown = rig.details.view()
            assert shown.grid.rows.rowCount() if shown.title == "Table" else not shown.why_not
    finish(1e3 * max(times), f"the slowest of five; median {1e3 * median(times):.0f} ms")


main(**options())
