"""The objectives and update rules, in LaTeX."""

from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import LinearModel, Logistic
from workbench.core.objectives.losses import Softmax
from workbench.core.settings import Situation

_COVARIANCES = {
    "full": r"\Sigma_k",
    "shared": r"\Sigma",
    "diagonal": r"\mathrm{diag}(\sigma_k^2)",
    "identity": "I",
}


def objective_formula(model: LinearModel | Gaussian | NaiveBayes, situation: Situation) -> str:
    if isinstance(model, Gaussian):
        return rf"P(k \mid x) \propto \pi_k \, \mathcal{{N}}(x;\, \mu_k, {_COVARIANCES[model.covariance]})"
    if isinstance(model, NaiveBayes):
        return r"P(k \mid x) \propto \pi_k \prod_j p(x_j \mid k)"
    several = situation.multilabel or (situation.classes > 2 and getattr(model, "coding", "") != "codes")
    index, term = "n", model.base_loss.latex
    if several and isinstance(model, Logistic) and not situation.multilabel:
        term = Softmax.latex
    elif several:
        index, term = "n,k", term.replace("f(", "f_k(").replace("z_n", "z_{nk}").replace("y_n", "y_{nk}")
    return rf"J = \frac{{1}}{{N}} \sum_{{{index}}} {term} + \frac{{\lambda}}{{2}} \|w\|^2"
