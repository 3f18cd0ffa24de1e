"""An SVM's penalty, which is given either as λ or as the cost C = 1/(λN)."""

import math
from dataclasses import replace
from typing import Any, Self

from workbench.core.models.base import Model
from workbench.core.settings import setting

LEAST_L2 = 1e-12  # Without a penalty there is no widest margin.


def cost_setting() -> Any:
    return setting(
        None,
        "Cost C",
        "An SVM's price for a point on the wrong side of its margin. A larger C narrows the margin. "
        "It sets λ = 1/(CN), for N training rows.",
        ge=1e-9,
        le=1e8,
        slider=(1e-3, 1e3),
        log=True,
        unset="off",
        flag="--cost",
        stands_for="l2",
        implied=implied_cost,
    )


def implied_cost(model: "SvmPenalty", rows: int) -> float | None:
    if model.cost:
        return None
    return 1 / (model.l2 * rows) if model.l2 else math.inf


def implied_l2(model: "SvmPenalty", rows: int) -> float | None:
    return model.l2_for(rows) if model.cost else None


class SvmPenalty(Model):
    """A model that declares `l2` and `cost` as settings. While it has a cost, its `l2` has no effect."""

    l2: float
    cost: float | None

    def l2_for(self, rows: int) -> float:
        return 1 / (self.cost * rows) if self.cost else self.l2

    def carrying_on(self, left: Model) -> Self:
        if not isinstance(left, SvmPenalty):
            return self
        return replace(self, l2=left.l2 if left.l2 >= LEAST_L2 else self.l2, cost=left.cost)  # type: ignore[type-var]
