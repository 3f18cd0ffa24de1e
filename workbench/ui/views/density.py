"""A generative model, one column at a time."""

from collections.abc import Iterator

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.geometry.axes import padded_range
from workbench.core.models.parts.densities import CategoryTable, Densities
from workbench.core.wording import listing, number
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.canvas.captions import Key, Legend
from workbench.ui.canvas.marks import Area, Lines, Mark, box
from workbench.ui.canvas.ticks import Scale
from workbench.ui.views.base.plot import NotApplicable, Plot
from workbench.ui.views.base.steady_window import SteadyWindow


class DensityPlot(Plot):
    title = "Prior × likelihood"
    about = "Each class's prior times its distribution over one column."
    needs = Densities

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._steady = SteadyWindow()
        self.picker = self.picker_of("along", "Column", "The column to look along.")
        self.controls = [self.picker]

    def sentences(self, scene: Scene) -> Iterator[str]:
        fit, name = self.fit_of(scene), self.axis_titles[0]
        model = fit.need(Densities)
        yield self.axes_in_words()
        classes = []
        for place, code in enumerate(fit.classifier.classes):
            if name in model.transform.names:
                at = model.transform.names.index(name)
                mean, spread = model.means[place, at], np.sqrt(model.covariances[place, at, at])
                shape = f"mean {number(mean, 3)}, standard deviation {number(spread, 3)}"
            else:
                table = next(one for one in model.tables if fit.dataset.columns[one.column].name == name)
                chances, levels = table.probabilities[place], fit.dataset.columns[table.column].levels or ()
                shape = f"most often {levels[table.levels[chances.argmax()]]}, at {number(chances.max(), 3)}"
            classes.append(f"{fit.dataset.classes[code]} (prior {number(model.priors[place], 3)}, {shape})")
        yield f"The classes are {listing(classes, 6)}."

    def compose(self, scene: Scene) -> None:
        fit = self.fit_of(scene)
        model = fit.need(Densities)
        codes = fit.classifier.classes
        tables = {fit.dataset.columns[table.column].name: table for table in model.tables}
        names = [*model.transform.names, *tables]
        if not names:
            raise NotApplicable("No column varies, so the model has only its priors.")
        name = next((name for name in (scene.view.along, *scene.axes.names) if name in names), names[0])
        self.picker.offer({name: name for name in names}, name)
        if name in tables:
            marks = self._bars(scene, model, codes, tables[name])
        else:
            marks = self._bells(scene, model, codes, name)
        keys = [
            Key(f"{fit.dataset.classes[code]}: prior {number(prior, 3)}", self.theme.class_colour(code))
            for code, prior in zip(codes, model.priors, strict=True)
        ]
        legend = [Legend(keys)] if len(keys) <= 5 else []
        self.draw({"grid": [self.grid_lines()], "classes": marks, "legend": legend})

    def _bells(self, scene: Scene, model: Densities, codes: Ints, name: str) -> list[Mark]:
        feature = model.transform.names.index(name)
        means, spreads = model.means[:, feature], np.sqrt(model.covariances[:, feature, feature])
        peaks = model.priors / spreads / np.sqrt(2 * np.pi)
        across = padded_range(np.append(means - 3 * spreads, means + 3 * spreads), 0.05)
        wanted = (*across, 0.0, 1.5 * peaks.max())
        window = self._steady.follow(wanted, (scene.table_number, name), settled=scene.is_settled, slack=0.1)
        self.set_axes(window, Scale(name), Scale("prior × density"))
        reach, marks = np.linspace(-5, 5, 121), list[Mark]()
        for code, mean, spread, peak in zip(codes, means, spreads, peaks, strict=True):
            bell = np.column_stack([mean + spread * reach, peak * np.exp(-0.5 * reach**2)])
            colour = self.theme.class_colour(code)
            marks += [Area(bell, colour, 0.16), Lines([bell], colour, 2.0)]
        return marks

    def _bars(self, scene: Scene, model: Densities, codes: Ints, table: CategoryTable) -> list[Mark]:
        column = scene.dataset.columns[table.column]
        heights, width = table.probabilities * model.priors[:, None], 0.8 / len(codes)
        window = (-0.6, len(column.levels or ()) - 0.4, 0.0, 1.5 * heights.max())
        self.set_axes(window, Scale(column.name, names=column.levels), Scale("prior × probability"))
        return [
            Area(box(left, left + 0.92 * width, 0, height), self.theme.class_colour(code))
            for place, code in enumerate(codes)
            for left, height in zip(np.array(table.levels) - 0.4 + place * width, heights[place], strict=True)
        ]
