"""The part of a script that turns the columns X into the model's features."""

from workbench.core.data.features import Features, Transform, levels_in, reference_level, yes_no_columns
from workbench.core.data.filling import add_filling
from workbench.core.data.training import Training
from workbench.core.script import Script, listed


def logged_places(training: Training, features: Features) -> list[int]:
    """Return which of the columns in use are replaced by their log."""
    names = [training.dataset.columns[index].name for index in training.used]
    return [place for place, name in enumerate(names) if name in features.log]


def add_features(
    script: Script, training: Training, features: Features, transform: Transform, *, one_hot: bool = True
) -> str:
    """Add the lines, and return the variable that names the features. Without `one_hot`, `codes` are left."""
    columns = [training.dataset.columns[index] for index in training.used]
    if features.fill:
        add_filling(script, any(column.categorical for column in columns))
    if logged := logged_places(training, features):
        script.add(f"logged = {logged}", "X[:, logged] = np.log(X[:, logged])")
    if any(column.categorical for column in columns):
        if not one_hot:
            script.add(
                "codes = X[:, list(LEVELS)].astype(int)  # The categories.",
                bool(transform.inputs) and "X = np.delete(X, list(LEVELS), axis=1)  # The numbers.",
            )
        else:
            _one_hot(script, training, features)
    if transform.inputs:
        features.basis.write_script(script, yes_no_columns(features, transform.inputs, training.values))
    _standardize(script, transform)
    if transform.names == [column.name for column in columns]:
        return "COLUMNS"
    if transform.names or one_hot:
        script.add(listed("FEATURES = ", transform.names))
    return "FEATURES"


def _one_hot(script: Script, training: Training, features: Features) -> None:
    columns = {index: training.dataset.columns[index] for index in training.used}
    if not features.all_levels and any(column.reference for column in columns.values()):
        dropped = {
            place: reference_level(column, levels_in(training.values[:, index]))
            for place, (index, column) in enumerate(columns.items())
            if column.categorical
        }
        script.add(f"DROPPED = {dropped}  # The reference level of each category.")
        script.add(
            "def one_hot(column, reference):",
            '    """A 0/1 feature for each level seen in training but the reference."""',
            "    return 1.0 * (column[:, None] == np.setdiff1d(column[train], reference))",
        )
        script.add(
            "X = np.column_stack([one_hot(x, DROPPED[j]) if j in LEVELS else x for j, x in enumerate(X.T)])"
        )
        return
    which, cut = ("", "") if features.all_levels else (" but the first", "[1:]")
    script.add(
        "def one_hot(column):",
        f'    """A 0/1 feature for each level seen in training{which}."""',
        f"    return 1.0 * (column[:, None] == np.unique(column[train]){cut})",
    )
    script.add("X = np.column_stack([one_hot(x) if j in LEVELS else x for j, x in enumerate(X.T)])")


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
