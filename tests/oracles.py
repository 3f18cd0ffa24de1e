"""scikit-learn's models, made in the way that the installed version asks for."""

from sklearn.linear_model import LogisticRegression


def logistic_oracle(alpha, **options):
    """`alpha` is λN. Before version 1.10 there is only C, its inverse."""
    strength = {"alpha": alpha} if "alpha" in LogisticRegression().get_params() else {"C": 1 / alpha}
    return LogisticRegression(**strength, **options)
