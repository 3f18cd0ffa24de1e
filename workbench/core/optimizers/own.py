"""An optimizer that a student wrote: a generator of weights."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import field
from functools import partial
from time import perf_counter
from types import GeneratorType
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field, InstanceOf

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import Diagnosis, WorkbenchError
from workbench.core.guard import LONGEST_NAME, Code, CodeError, Host, guarded, place, required
from workbench.core.interrupt import Cancelled
from workbench.core.objectives.base import Objective
from workbench.core.objectives.linear import LinearObjective
from workbench.core.objectives.own import as_numbers, described
from workbench.core.optimizers.base import Moves, Optimizer, steps_setting
from workbench.core.optimizers.run import Move, Run
from workbench.core.settings import Kind, settings
from workbench.core.wording import count

STEP_SECONDS = 5.0  # A large table gets more.

# A file gets the name alone, and can put nothing in the place of the code.
OwnName = Annotated[str, Field(max_length=LONGEST_NAME)]
OwnCode = Annotated[InstanceOf[Code] | None, Field(exclude=True)]


class OwnKind(Kind):
    """A kind that goes by the name of a student's function."""

    is_portable: ClassVar[bool] = False
    named: str
    code: Code | None

    @property
    def host(self) -> Host | None:
        return self.code.host if self.code and not self.code.failure else None

    @property
    def called(self) -> str:
        return self.named

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"{self.named} (yours)"


class Problem:
    """J as a student's optimizer sees it. Every array that it gives is the caller's own."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._passes, self._latest = 0.0, b""

    @property
    def rows(self) -> int:
        """The number of training rows."""
        return self._objective.rows

    def value(self, w: Any) -> float:
        """Return J(w): the mean loss plus the penalty."""
        return float(self._objective.evaluate(self._on_all_rows(w, "value")).value)

    def gradient(self, w: Any, batch: Any = None) -> Floats:
        """Return ∇J(w). With `batch`, some row numbers from 0, the mean loss is over those rows."""
        if batch is None:
            return self._objective.gradient(self._on_all_rows(w, "gradient")).copy()
        rows = self._rows(batch)
        self._passes += len(rows) / self.rows
        return self._objective.gradient(self._weights(w, "gradient"), rows)

    def hessian(self, w: Any) -> Floats:
        """Return the matrix of J's second derivatives."""
        objective = LinearObjective.required(self._objective, "problem.hessian")
        if objective.loss.max_curvature is None and not objective.loss.is_opaque:
            raise WorkbenchError(
                f"The {objective.loss.name} loss has no Hessian: it is straight but for a kink."
            )
        return objective.hessian(self._on_all_rows(w, "hessian"))

    def _weights(self, w: Any, method: str) -> Floats:
        shape = (self._objective.size,)
        if (weights := as_numbers(w)) is None or weights.shape != shape:
            raise WorkbenchError(f"problem.{method} needs weights of shape {shape}, not {described(w)}.")
        return weights

    def _on_all_rows(self, w: Any, method: str) -> Floats:
        """Return the checked weights, and count one pass for all that is asked about one point."""
        weights = self._weights(w, method)
        self._passes += weights.tobytes() != self._latest
        self._latest = weights.tobytes()
        return weights

    def _rows(self, batch: Any) -> Ints:
        rows = np.arange(*batch.indices(self.rows)) if isinstance(batch, slice) else np.atleast_1d(batch)
        if rows.dtype == bool and rows.shape == (self.rows,):
            rows = np.flatnonzero(rows)
        is_list = rows.ndim == 1 and len(rows) and rows.dtype.kind in "iu"
        if not (is_list and 0 <= rows.min() <= rows.max() < self.rows):
            raise WorkbenchError(f"A batch must be one or more whole numbers from 0 to {self.rows - 1}.")
        return rows.astype(np.intp)


@settings
class OwnOptimizer(OwnKind, Optimizer):
    about: ClassVar[str] = "An optimizer from your own code. Each yield is one step."
    kind: Literal["own"] = "own"
    named: OwnName = "optimizer"
    code: OwnCode = field(default=None, repr=False)
    steps: int = steps_setting(200)

    def refuse_if_absent(self) -> None:
        required(self.code, self.named, "optimizer")

    def moves(self, objective: Objective, start: Floats) -> Moves:
        method, problem = required(self.code, self.named, "optimizer").load(), Problem(objective)
        seconds = round(STEP_SECONDS + objective.rows * (1e-4 + 1e-6 * objective.size), 1)
        endless = f"“{self.named}” ran for {seconds:.0f} seconds without a yield."
        steps = guarded(lambda: method(problem, start), seconds, endless)
        if not isinstance(steps, Iterator):
            raise CodeError(
                f"“{self.named}” returns {described(steps)}, and yields nothing. "
                "Write “yield w” inside its loop, after each step."
            )
        weights, taken = start.copy(), 0
        try:
            while True:
                clock, taken = perf_counter(), taken + 1
                landing = guarded(partial(self._next, steps, objective.size, taken), seconds, endless)
                if landing is None:
                    return objective.stationarity(objective.gradient(weights)) < 1e-6
                weights, passes, problem._passes = landing, problem._passes, 0.0
                # After a step on a batch, the loop's own pass over all rows is not the method's time.
                yield Move(weights, passes=passes, seconds=perf_counter() - clock if passes < 1 else None)
        finally:
            if isinstance(steps, GeneratorType):  # Else its `finally` would run unguarded, on any thread.
                with suppress(CodeError, Cancelled):
                    guarded(steps.close, 1.0, endless)

    def _next(self, steps: Iterator[Any], size: int, step: int) -> Floats | None:
        try:
            given = next(steps)
        except StopIteration:
            return None
        weights = as_numbers(given)
        if weights is None or weights.shape != (size,):
            fault = f"{described(given)} at step {step:,}. It must yield the weights, of shape ({size},)."
        elif np.isnan(weights).any():
            fault = f"NaN at step {step:,}. Look for 0/0, ∞ − ∞ or the root of a negative number."
        else:
            return weights
        frame = getattr(steps, "gi_frame", None)
        where = f"{place(frame.f_code.co_filename, frame.f_lineno)}: " if frame else ""
        raise CodeError(f"{where}“{self.named}” yielded {fault}")

    def remark(self, objective: Objective, run: Run) -> Diagnosis | None:
        """Diagnose only what can be seen in the path, since why it went so is not known."""
        steps = count(run.last.step, "step")
        if run.outcome == "diverged":
            return Diagnosis("own-code", f"The run of “{self.named}” diverges after {steps}.")
        if run.outcome != "step-limit":
            return None
        if run.last.step and (run.weights == run.weights[0]).all():
            return Diagnosis("own-code", f"“{self.named}” yields its start at every step, so w never moves.")
        if run.last.step < self.steps:
            return Diagnosis(
                "own-code", f"“{self.named}” ended by itself after {steps}, where ∇J is not yet 0."
            )
        if run.last.value > run.path[0].value:
            return Diagnosis("own-code", f"After {steps} of “{self.named}”, J is higher than at the start.")
        return None
