"""One file a family of optimizers, and the loop that drives them."""

from typing import Annotated, get_args

from pydantic import Discriminator

from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.descent import Adam, GradientDescent, Momentum, Sgd
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.hand import ByHand
from workbench.core.optimizers.lbfgs import Lbfgs
from workbench.core.optimizers.newton import Newton
from workbench.core.optimizers.perceptron import PerceptronRule

AnyOptimizer = Annotated[
    Exact | GradientDescent | Sgd | Momentum | Adam | Newton | Lbfgs | PerceptronRule | ByHand,
    Discriminator("kind"),
]
OPTIMIZERS: tuple[type[Optimizer], ...] = get_args(get_args(AnyOptimizer)[0])
