"""Every optimizer. The project file, the form, the flags and the tests all follow this list."""

from typing import TYPE_CHECKING

from workbench.core.optimizers.adam import Adam
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.descent import GradientDescent, Momentum, Sgd
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.hand import ByHand
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.own import OwnOptimizer
from workbench.core.optimizers.perceptron import PerceptronRule
from workbench.core.settings import one_of

OPTIMIZERS: tuple[type[Optimizer], ...] = (
    Exact,
    GradientDescent,
    Sgd,
    Momentum,
    Adam,
    Newton,
    Lbfgs,
    PerceptronRule,
    ByHand,
)
# A student's own is offered only by its code, but files and flags must know its settings.
ALL_OPTIMIZERS = (*OPTIMIZERS, OwnOptimizer)

if TYPE_CHECKING:
    AnyOptimizer = Optimizer
else:
    AnyOptimizer = one_of(ALL_OPTIMIZERS)
