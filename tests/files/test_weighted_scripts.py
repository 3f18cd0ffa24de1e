import numpy as np
import pytest

from tests.core.support import fitted, overlapping, table
from tests.core.test_class_weights import MODELS
from tests.files.test_scripts import assert_reproduces
from workbench.core.models.kernel.model import KernelSvm
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Perceptron, Svm
from workbench.core.models.neighbours import Neighbours
from workbench.core.models.network.model import Network
from workbench.core.optimizers.descent import Sgd
from workbench.core.optimizers.newton import Newton
from workbench.core.settings import changed

OTHERS = [
    Logistic(l2=0.1, optimizer=Newton(learning_rate=0.5, steps=3)),
    Logistic(optimizer=Sgd(steps=20, batch_size=4)),
    Logistic(mistake_costs=(3, 1)),
    Network(hidden=2, optimizer=Sgd(steps=20, batch_size=4)),
    Perceptron(),
    Neighbours(),
    Svm(cost=0.3),
    KernelSvm(cost=0.3),
]


def uneven(classes):
    values, codes = overlapping(classes, rows=120)
    kept = (codes > 0) | (np.arange(120) < 50)
    return values[kept], codes[kept]


@pytest.mark.parametrize(
    ("classes", "weights"), [(2, "balanced"), pytest.param(3, (3, 1, 0.7), marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("model", MODELS + OTHERS, ids=lambda model: model.kind)
def test_the_script_weighs_the_classes(model, classes, weights, tmp_path):
    result = fitted(table(*uneven(classes)), changed(model, {"class_weights": weights}))
    assert "class_weights" in assert_reproduces(result, tmp_path / "fit.py")


@pytest.mark.parametrize("l2", [0, 0.1])
@pytest.mark.parametrize("kind", [LeastSquares, Svm])
def test_so_do_the_exact_solvers_written_out(kind, l2, tmp_path):
    values, codes = uneven(2)
    data = table(np.column_stack([values, 1e6 + values[:, 0] ** 2]), codes)
    result = fitted(data, kind(l2=l2, class_weights=(5, 1)), standardize=False, bias=kind is LeastSquares)
    assert "sklearn" not in assert_reproduces(result, tmp_path / "fit.py", 1e-5)
