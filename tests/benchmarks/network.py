"""A network's steps a second, in turn with scikit-learn's: Adam, 8 tanh units, all 200 rows in each step."""

import warnings
from time import process_time

from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from tests.benchmarks.figures import finish, options, spread
from workbench.core.data.generators import Generator
from workbench.core.models.fitting import fit_unchecked
from workbench.core.models.network.model import Network
from workbench.core.models.setup import Setup
from workbench.core.optimizers.adam import Adam

STEPS, RATE, PENALTY = 600, 0.05, 3e-4


def seconds_a_step(work):
    began = process_time()
    steps = work()
    return (process_time() - began) / steps


def main(size, units):
    data = Generator(shape="spirals", size=size).draw()
    values, codes = (data.values - data.values.mean(axis=0)) / data.values.std(axis=0), data.labels.codes
    setup = Setup(model=Network(hidden=units, l2=PENALTY, optimizer=Adam(learning_rate=RATE, steps=STEPS)))
    rival = MLPClassifier(
        (units,),
        activation="tanh",
        alpha=PENALTY * size,
        batch_size=size,
        shuffle=False,  # Which a full batch does not need, and which would slow it.
        learning_rate_init=RATE,
        max_iter=STEPS,
        n_iter_no_change=STEPS,
        random_state=0,
    )
    works = (
        lambda: fit_unchecked(data, setup).descent.run.last.step,
        lambda: rival.fit(values, codes).n_iter_,
    )
    times = [[seconds_a_step(work) for work in works] for _ in range(15)]
    ours, theirs = (spread(list(column)) for column in zip(*times, strict=True))
    detail = f"{1e3 / ours['median']:,.0f} against {1e3 / theirs['median']:,.0f} steps a second"
    finish(theirs["median"] / ours["median"], detail, ours=ours, baseline=theirs)


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        main(**options())
