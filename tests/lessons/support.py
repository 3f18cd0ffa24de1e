"""A lesson's step, fitted, for tests of what its text claims."""

from functools import cache, cached_property

from workbench.core.evaluation.tally import Tally
from workbench.core.models.fitting import fit
from workbench.core.settings import changed
from workbench.core.validation.studies import fold_stages, shown_sweep, sweep_stages, whole
from workbench.files.lessons import shipped_lesson


class Fitted:
    def __init__(self, step):
        self.project, self.view, self.dataset = step.project, step.view, step.project.dataset
        self.words = " ".join([step.title, step.text, step.task])

    @cached_property
    def fits(self):
        return [fit(self.dataset, setup) for setup in self.project.setups]

    @property
    def fit(self):
        """Of the setup that the view has chosen."""
        return self.fits[self.project.setups.index(self.project.setup(self.view.setup))]

    def tried(self, changes, setup=None):
        """The fit after the changes, by dotted path, that the learner is asked to make."""
        return fit(
            self.dataset, changed(self.project.setup(self.view.setup if setup is None else setup), changes)
        )

    @cached_property
    def sweep(self):
        """The one that the step shows."""
        setup = self.project.setup(self.view.setup)
        ranges = shown_sweep(self.project, setup, self.view)
        return whole(sweep_stages(self.project, setup, ranges, at_once=True))

    def says(self, *figures):
        return all(figure in self.words for figure in figures)


@cache
def step(lesson, number):
    """Counted from 1."""
    return Fitted(shipped_lesson(lesson).steps[number - 1])


def errors(fitted):
    return Tally.of(fitted.classifier, fitted.dataset.take(fitted.training.mask)).errors


def validation_errors(own, fitted):
    """Of a fit's setup, on the step's folds."""
    return whole(fold_stages(own.project, fitted.setup)).pooled.errors
