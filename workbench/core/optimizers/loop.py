"""The one loop that drives every optimizer. It owns stopping, recording and the outcome."""

import math
from collections.abc import Callable
from time import perf_counter

from workbench.core.algebra import largest
from workbench.core.arrays import Floats, frozen
from workbench.core.interrupt import checkpoint
from workbench.core.objectives.base import Objective
from workbench.core.optimizers.base import Optimizer
from workbench.core.optimizers.run import Move, Outcome, Run, Term, Waypoint

_BLOWN_UP = 1e9  # Times the starting J.
_LARGEST_WEIGHT = 1e100


# Called between steps with a way to get the run so far. Returning False stops the run.
Watcher = Callable[[Callable[[], Run]], bool]


def _is_kept(step: int) -> bool:
    return step <= 1024 or step % (1 << (step.bit_length() - 9)) == 0


def descend(objective: Objective, optimizer: Optimizer, start: Floats, watcher: Watcher | None = None) -> Run:
    optimizer.refuse_if_absent()
    start = frozen(start.copy())
    _, value, gradient = objective.evaluate(start)
    path = [Waypoint(0, start, value, gradient, 0.0, 0.0)]
    if optimizer.is_manual:  # Nothing is tried, so nothing converges or runs out of steps.
        return Run(tuple(path), "stopped")
    # The perceptron's J starts at 0 and grows with the data's units; only a penalty can blow it up.
    bounded = objective.loss.mistake_driven and not (objective.penalty and optimizer.takes_penalty)
    ceiling = math.inf if bounded else _BLOWN_UP * max(value, 1.0)
    moves, limit = optimizer.moves(objective, start.copy()), optimizer.step_limit
    weights, step, passes, seconds = start, 0, 0.0, 0.0

    def waypoint() -> Waypoint:
        return Waypoint(step, *objective.evaluate(weights), passes, seconds)

    def ended(outcome: Outcome) -> Run:
        """A last step that overflowed is not kept."""
        last = [] if path[-1].step == step else [waypoint()]
        return Run((*path, *(p for p in last if math.isfinite(p.value + p.gradient.sum()))), outcome)

    while True:
        if objective.stationarity(gradient) <= optimizer.tolerance:
            return ended("converged")
        if step >= limit and not _may_finish_idle(optimizer):
            return ended("step-limit")
        if watcher and not watcher(lambda: ended("running")):
            return ended("stopped")
        checkpoint()
        clock = perf_counter()
        try:
            move = next(moves)
        except StopIteration as end:
            # Undamped Newton can fly out to where no curvature is left to go by.
            return ended(
                "converged" if end.value else "diverged" if value > 2 * path[0].value else "step-limit"
            )
        if step >= limit:
            return ended("step-limit")
        if not largest(move.weights) < _LARGEST_WEIGHT:
            return ended("diverged")
        landing = frozen(move.weights.copy())  # The method may go on to change its own in place.
        if path[-1].step == step:
            path[-1] = Waypoint(step, weights, value, gradient, passes, seconds, _recorded(move, landing))
        weights, step, passes = landing, step + 1, passes + move.passes
        # The next move needs this evaluation anyway, so it counts as the optimizer's time.
        if move.batch is None:
            _, value, gradient = objective.evaluate(weights)
        seconds += perf_counter() - clock if move.seconds is None else move.seconds
        kept = _is_kept(step)
        if kept and move.batch is not None:
            _, value, gradient = objective.evaluate(weights)
        if not value < ceiling:
            return ended("diverged")
        if kept:
            path.append(Waypoint(step, weights, value, gradient, passes, seconds))


def _recorded(move: Move, landing: Floats) -> Move:
    terms = tuple([Term(factor, vector.copy(), name) for factor, vector, name in move.terms])
    return Move(landing, terms, *move[2:5], None if move.carried is None else move.carried.copy())


def _may_finish_idle(optimizer: Optimizer) -> bool:
    """One that ignores the gradient shows that it has converged by having no next move."""
    return optimizer.tolerance < 0
