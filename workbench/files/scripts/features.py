"""The part of a script that turns the columns X into the model's features."""

from workbench.core.data.bases import Polynomial, Rbf
from workbench.core.data.features import Features, Transform
from workbench.core.models.fitting import Fit
from workbench.core.models.generative.kinds import NaiveBayes
from workbench.core.script import Script, listed

_CENTRES = '''\
def centres(points, count):
    """The means of about equally large groups, made by cutting across the widest input."""
    varies = np.ptp(points, axis=0) > 0
    if count == 1 or not varies.any():
        return [points.mean(axis=0)] * count
    widths = varies * points.std(axis=0) / spread
    along = points[:, np.argmax(widths >= 0.9999 * widths.max())]  # The first, in a tie.
    half = count // 2
    below = along <= np.quantile(along, half / count, method="inverted_cdf")
    if below.all():
        below = along < along.max()
    return centres(points[below], half) + centres(points[~below], count - half)'''


def logged_places(fit: Fit) -> list[int]:
    """Which of the columns in use are replaced by their log."""
    names = [fit.dataset.columns[index].name for index in fit.training.used]
    return [place for place, name in enumerate(names) if name in fit.setup.features.log]


def add_features(script: Script, fit: Fit) -> str:
    """Returns the variable that names the features. Naive Bayes keeps its categories apart, in `codes`."""
    features, transform = fit.setup.features, fit.classifier.transform
    columns = [fit.dataset.columns[index] for index in fit.training.used]
    if logged := logged_places(fit):
        script.add(f"logged = {logged}", "X[:, logged] = np.log(X[:, logged])")
    if any(column.categorical for column in columns):
        if isinstance(fit.setup.model, NaiveBayes):
            script.add(
                "codes = X[:, list(LEVELS)].astype(int)  # The categories.",
                bool(transform.inputs) and "X = np.delete(X, list(LEVELS), axis=1)  # The numbers.",
            )
        else:
            _one_hot(script, features)
    if transform.inputs and isinstance(features.basis, Polynomial):
        _polynomial(script, features.basis)
    elif transform.inputs and isinstance(features.basis, Rbf):
        _bumps(script, features.basis)
    _standardize(script, transform)
    if transform.names == [column.name for column in columns]:
        return "COLUMNS"
    if transform.names or not isinstance(fit.setup.model, NaiveBayes):
        script.add(listed("FEATURES = ", transform.names))
    return "FEATURES"


def _one_hot(script: Script, features: Features) -> None:
    which, cut = ("", "") if features.all_levels else (" but the first", "[1:]")
    script.add(
        "def one_hot(column):",
        f'    """A 0/1 feature for each level seen in training{which}."""',
        f"    return 1.0 * (column[:, None] == np.unique(column[train]){cut})",
    )
    script.add("X = np.column_stack([one_hot(x) if j in LEVELS else x for j, x in enumerate(X.T)])")


def _polynomial(script: Script, basis: Polynomial) -> None:
    script.imports.add("import itertools")
    script.add(
        "# Every product of the inputs, up to this total degree.",
        f"degree = {basis.degree}",
        "X = np.column_stack([",
        "    np.prod(factors, axis=0)",
        "    for size in range(1, degree + 1)",
        "    for factors in itertools.combinations_with_replacement(X.T, size)",
        "])",
    )


def _bumps(script: Script, basis: Rbf) -> None:
    script.add(_CENTRES)
    script.add(
        "# Gaussian bumps replace the inputs. Their width is in standard deviations of each input.",
        f"bumps, width = {basis.count}, {basis.width!r}",
        "spread = np.where(np.ptp(X[train], axis=0) > 0, X[train].std(axis=0), 1)",
        "X = np.column_stack([",
        "    np.exp(-0.5 * np.square((X - centre) / (width * spread)).sum(axis=1))",
        "    for centre in centres(X[train], bumps)",
        "])",
    )


def _standardize(script: Script, transform: Transform) -> None:
    if transform.scaling is None:
        return
    constant = bool(transform.scaling.constant.any())
    if transform.bias:
        script.add(
            "# Standardize, by the training rows alone.",
            "mean, scale = X[train].mean(axis=0), X[train].std(axis=0)",
            constant and "constant = np.ptp(X[train], axis=0) == 0",
            constant and "mean[constant], scale[constant] = X[train][0, constant], 1",
            "X = (X - mean) / scale",
        )
    else:
        script.add(
            "# Scale, by the training rows alone. Centring would bring in a bias.",
            "scale = X[train].std(axis=0)",
            constant and "scale[np.ptp(X[train], axis=0) == 0] = 1  # For a constant feature.",
            "X = X / scale",
        )
