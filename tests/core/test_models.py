"""Every model against an independent implementation."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn import discriminant_analysis, linear_model, metrics, naive_bayes, neighbors, preprocessing, svm

from tests.core.support import SIX, file_weights, fitted, overlapping, predictions, probabilities, table
from tests.oracles import logistic_oracle
from workbench.core.data.bases import Polynomial, Rbf
from workbench.core.data.generators import Generator
from workbench.core.evaluation.tally import Tally
from workbench.core.models.covariance import mass_radius
from workbench.core.models.generative.kinds import Gaussian, NaiveBayes
from workbench.core.models.linear.kinds import LeastSquares, Logistic, Perceptron, SigmoidSquares, Svm
from workbench.core.optimizers.exact import Exact
from workbench.core.optimizers.hand import ByHand

several = pytest.mark.parametrize("classes", [2, 4])


def weights_of(oracle):
    coefficients = np.atleast_2d(oracle.coef_)
    return np.column_stack([np.broadcast_to(oracle.intercept_, len(coefficients)), coefficients])


@several
@pytest.mark.parametrize("l2", [0, 0.2])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("solver", ["lstsq", "solve", "inverse"])
def test_least_squares_is_ridge(classes, l2, bias, solver):
    values, codes = overlapping(classes)
    model = LeastSquares(l2=l2, optimizer=Exact(solver=solver))
    result = fitted(table(values, codes), model, standardize=False, bias=bias)
    targets = codes if classes == 2 else np.eye(classes)[codes]
    oracle = linear_model.Ridge(alpha=l2 * 90, fit_intercept=bias).fit(values, targets)
    assert_allclose(file_weights(result), weights_of(oracle), atol=1e-9)


def test_least_squares_on_codes_rounds():
    dataset = Generator(shape="three-in-a-row", noise=2).draw()
    line = linear_model.LinearRegression().fit(dataset.values, dataset.labels.codes + 1)
    result = fitted(dataset, LeastSquares(coding="codes"))
    assert_allclose(file_weights(result), weights_of(line))
    assert (predictions(result) + 1 == line.predict(dataset.values).round().clip(1, 3)).all()


@several
@pytest.mark.parametrize("standardize", [True, False])
def test_logistic_is_maximum_likelihood_in_the_files_units(classes, standardize):
    values, codes = overlapping(classes, columns=3)
    values = values * [1e-3, 1, 1e3] + [0, 50, 0]
    oracle = sm.MNLogit(codes, sm.add_constant(values)).fit(disp=False, tol=1e-10)
    result = fitted(table(values, codes), Logistic(), standardize=standardize)
    weights = file_weights(result)
    assert_allclose(weights if classes == 2 else weights[1:] - weights[0], oracle.params.T, rtol=1e-6)
    assert_allclose(probabilities(result), oracle.predict(), atol=1e-8)
    assert_allclose(result.descent.run.last.value, -oracle.llf / 90)


@several
@pytest.mark.parametrize("bias", [True, False])
def test_the_penalty_sees_standardized_polynomial_features(classes, bias):
    values, codes = overlapping(classes)
    expanded = preprocessing.PolynomialFeatures(3, include_bias=False).fit_transform(values)
    scaled = preprocessing.StandardScaler(with_mean=bias).fit_transform(expanded)
    oracle = logistic_oracle(9, fit_intercept=bias, solver="newton-cg", tol=1e-10)
    oracle.fit(scaled, codes)
    result = fitted(table(values, codes), Logistic(l2=0.1), basis=Polynomial(degree=3), bias=bias)
    assert_allclose(result.classifier.weights[bias:].T, oracle.coef_, atol=1e-7)
    assert_allclose(probabilities(result), oracle.predict_proba(scaled), atol=1e-7)
    scores = Tally.of(result.classifier, result.dataset.take(result.training.mask))
    assert_allclose(scores.log_loss.mean, metrics.log_loss(codes, oracle.predict_proba(scaled)))
    assert (scores.confusion == metrics.confusion_matrix(codes, oracle.predict(scaled))).all()


def test_sigmoid_squares_is_nonlinear_least_squares():
    values, codes = overlapping(3)
    design = sm.add_constant(values)
    for code, weights in enumerate(file_weights(fitted(table(values, codes), SigmoidSquares()))):
        oracle = optimize.least_squares(
            lambda w, y=codes == code: special.expit(design @ w) - y,
            np.zeros(3),
            ftol=1e-15,
            gtol=1e-15,
            xtol=1e-15,
        )
        assert_allclose(weights, oracle.x, atol=1e-6)


def hinge_value(weights, values, codes, l2):
    margins = (2 * codes - 1) * (weights[0] + values @ weights[1:])
    return np.maximum(0, 1 - margins).mean() + l2 / 2 * weights[1:] @ weights[1:]


@pytest.mark.parametrize("l2", [1e-3, 0.01, 1, 1e4])
@pytest.mark.parametrize("units", [(1, 1), (3, 1e-3)])
def test_the_svm_matches_libsvm_and_liblinear(l2, units):
    values, codes = overlapping()
    values = values * units + 1
    oracles = {
        True: svm.SVC(kernel="linear", C=1 / (90 * l2), tol=1e-9),
        False: svm.LinearSVC(
            C=1 / (90 * l2), loss="hinge", fit_intercept=False, tol=1e-8, max_iter=10**7, random_state=0
        ),
    }
    for bias, oracle in oracles.items():
        result = fitted(table(values, codes), Svm(l2=l2), standardize=False, bias=bias)
        ours = hinge_value(file_weights(result)[0], values, codes, l2)
        assert_allclose(result.descent.run.last.value, ours)
        # libsvm keeps its kernel in single precision, so it can only be worse.
        assert -1e-5 < ours - hinge_value(weights_of(oracle.fit(values, codes))[0], values, codes, l2) < 1e-9


@pytest.mark.parametrize("l2", [0, 1e-14])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("units", [(1, 1), (1e9, 1e-3)])
@pytest.mark.parametrize("shape", ["blobs", "separable", "xor"])
def test_the_svm_without_a_penalty_is_a_linear_programme(l2, bias, units, shape):
    dataset = Generator(shape=shape).draw()
    codes = dataset.labels.codes
    signed = sm.add_constant(dataset.values)[:, 1 - bias :] * (2 * codes - 1)[:, None]
    size = signed.shape[1]
    least = optimize.linprog(
        [0] * size + [1 / 80] * 80,
        A_ub=-np.hstack([signed, np.eye(80)]),
        b_ub=-np.ones(80),
        bounds=[(None, None)] * size + [(0, None)] * 80,
    ).fun
    result = fitted(table(dataset.values * units, codes), Svm(l2=l2), standardize=False, bias=bias)
    assert result.descent.run.last.value == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("l2", [0.01, 1e-6, 1e-10])
def test_the_svm_finds_the_widest_margin(l2):
    result = fitted(table([[0, 0], [-1, -2], [2, 2], [5, 3]], [0, 0, 1, 1]), Svm(l2=l2), standardize=False)
    assert_allclose(file_weights(result), [[-1, 0.5, 0.5]], atol=1e-5)


@pytest.mark.parametrize("model", [Svm(), Perceptron()])
def test_several_classes_are_each_against_the_rest(model):
    dataset = Generator(classes=3, noise=0.3).draw()
    for code, weights in enumerate(file_weights(fitted(dataset, model))):
        alone = fitted(table(dataset.values, (dataset.labels.codes == code).astype(int)), model)
        assert_allclose(weights, file_weights(alone)[0], atol=1e-6)


def test_the_perceptron_matches_scikit_learn():
    dataset = Generator(shape="separable").draw()
    oracle = linear_model.Perceptron(shuffle=False, tol=None).fit(dataset.values, dataset.labels.codes)
    assert_allclose(file_weights(fitted(dataset, Perceptron(), standardize=False)), weights_of(oracle))


def test_several_labels_are_separate_problems():
    dataset = Generator(shape="multilabel").draw()
    member = dataset.labels.membership
    oracle = logistic_oracle(8, solver="newton-cg", tol=1e-10)
    chances = np.column_stack(
        [oracle.fit(dataset.values, y).predict_proba(dataset.values)[:, 1] for y in member.T]
    )
    for model, chosen in [
        (Logistic(l2=0.1, threshold=0.3), chances >= 0.3),
        (Logistic(l2=0.1, top=2), chances > chances.min(axis=1, keepdims=True)),
    ]:
        result = fitted(dataset, model, standardize=False)
        assert_allclose(probabilities(result), chances, atol=1e-7)
        scores = Tally.of(result.classifier, dataset.take(result.training.mask))
        assert scores.hamming_loss == pytest.approx(metrics.hamming_loss(member, chosen))
        assert scores.accuracy == pytest.approx(metrics.accuracy_score(member, chosen))


@pytest.mark.parametrize(("model", "bias"), [(Logistic, 0), (LeastSquares, 0.5), (Svm, 0), (Perceptron, 0)])
def test_a_point_on_the_threshold_is_positive(model, bias):
    assert predictions(fitted(table(*SIX), model(optimizer=ByHand(), start=(bias, 0)))).all()


@several
@pytest.mark.parametrize(
    ("model", "oracle"),
    [
        (Gaussian(covariance="shared"), discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")),
        (Gaussian(covariance="diagonal"), naive_bayes.GaussianNB(var_smoothing=0)),
        (NaiveBayes(), naive_bayes.GaussianNB(var_smoothing=0)),
    ],
)
def test_gaussian_models_match_scikit_learn(classes, model, oracle):
    values, codes = overlapping(classes, rows=91, columns=3)
    expected = oracle.fit(values, codes).predict_proba(values)
    assert_allclose(probabilities(fitted(table(values, codes), model)), expected, atol=1e-9)


@pytest.mark.parametrize("form", ["full", "shared", "diagonal", "identity"])
@pytest.mark.parametrize(("unbiased", "shrinkage"), [(False, 0), (True, 0), (True, 0.3)])
def test_gaussian_controls_match_scipys_densities(form, unbiased, shrinkage):
    values, codes = overlapping(3, rows=91)
    groups, priors, joint = [values[codes == k] for k in range(3)], (0.2, 0.5, 0.3), []
    shared = sum(len(g) * np.cov(g.T, ddof=0) for g in groups) / (91 - 3 * unbiased)
    for group, prior in zip(groups, priors, strict=True):
        own = np.cov(group.T, ddof=int(unbiased))
        chosen = {"shared": shared, "diagonal": own * np.eye(2)}.get(form, own)
        blend = 1 if form == "identity" else (1 - shrinkage) * chosen + shrinkage * shared * np.eye(2)
        joint.append(prior * stats.multivariate_normal(group.mean(axis=0), blend).pdf(values))
    model = Gaussian(covariance=form, unbiased=unbiased, shrinkage=shrinkage, priors=priors)
    assert_allclose(probabilities(fitted(table(values, codes), model)), (joint / sum(joint)).T, atol=1e-9)


def test_naive_bayes_on_categories_matches_scikit_learn():
    random = np.random.default_rng(0)
    values, codes = random.integers(3, size=(50, 2)), random.integers(3, size=50)
    dataset = table(values, codes, dict.fromkeys((0, 1), ("p", "q", "r")))
    expected = naive_bayes.CategoricalNB(alpha=0.5).fit(values, codes).predict_proba(values)
    assert_allclose(probabilities(fitted(dataset, NaiveBayes(smoothing=0.5))), expected)
    hot = preprocessing.OneHotEncoder(drop="first", sparse_output=False).fit_transform(values)
    expected = naive_bayes.BernoulliNB().fit(hot, codes).predict_proba(hot)
    assert_allclose(probabilities(fitted(dataset, NaiveBayes(one_hot=True))), expected)
    expected = sm.MNLogit(codes, sm.add_constant(hot)).fit(disp=False).predict()
    assert_allclose(probabilities(fitted(dataset, Logistic())), expected, atol=1e-7)


@pytest.mark.parametrize(
    ("dataset", "model", "point", "expected"),
    [
        (table([-1, 1, 1, 3, 3, 5], [0, 0, 1, 1, 2, 2]), Gaussian(covariance="shared"), [2], 0.106507),
        (table([0, 2, 3, 4, 5], [0, 0, 1, 1, 1]), Gaussian(covariance="shared"), [2], 0.812987),
        (
            table([0, 2, 3, 4, 5], [0, 0, 1, 1, 1]),
            Gaussian(covariance="shared", unbiased=True),
            [2],
            0.672505,
        ),
        (table([-1, 1, 3, 5], [0, 0, 1, 1]), Gaussian(covariance="identity", priors=(0.99, 0.01)), [2], 0.99),
        (table([1, 1, 1, 1], [0, 0, 0, 1]), NaiveBayes(), [1], 0.75),
        (table([0, 0, 1e-3, 1e6, 0.01, 0, 0.011, 1e6], [0, 0, 1, 1]), NaiveBayes(), [5e-4, 5e5], 1),
        (
            table(1e-3 * np.array([0, 0, 2, 0, 0, 2, 3, 3, 6, 3, 3, 6]), [0, 0, 0, 1, 1, 1]),
            Gaussian(),
            [0.002, 0.002],
            9 / 13,
        ),
        (
            table([1, 0, 1, 2, 0, 1, 0, 2, 0, 4], [0, 0, 0, 1, 1], {0: ("blue", "red")}),
            NaiveBayes(),
            [1, 2],
            0.774460,
        ),
    ],
)
def test_posteriors_worked_by_hand(dataset, model, point, expected):
    assert probabilities(fitted(dataset, model), [point])[0, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("model", [Logistic(threshold=0.2), Gaussian(threshold=0.2)])
def test_the_threshold_cuts_the_probability(model):
    result = fitted(table(*overlapping()), model)
    assert (predictions(result) == (probabilities(result)[:, 1] >= 0.2)).all()


def test_the_one_sigma_ellipse_holds_39_percent():
    assert mass_radius(stats.chi2(2).cdf(1)) == pytest.approx(1)


def test_logs_come_before_the_bumps():
    values, codes = overlapping()
    result = fitted(
        table(np.exp(values), codes), LeastSquares(), log=("x0", "x1"), basis=Rbf(count=5, width=0.7)
    )
    centres = result.classifier.transform.expansion.centres
    spread = values.std(axis=0)
    bumps = metrics.pairwise.rbf_kernel(values / spread, centres / spread, gamma=0.5 / 0.7**2)
    assert len(np.unique(centres, axis=0)) == 5
    assert_allclose(file_weights(result), weights_of(linear_model.LinearRegression().fit(bumps, codes)))


def test_sigmoid_squares_is_a_gaussian_glm_with_a_logit_link():
    values, codes = overlapping()
    family = sm.families.Gaussian(sm.families.links.Logit(), check_link=False)
    with pytest.warns(UserWarning, match="link function"):
        glm = sm.GLM(codes, sm.add_constant(values), family)
    oracle = glm.fit(start_params=np.zeros(3), tol=1e-12, tol_criterion="params")
    assert_allclose(file_weights(fitted(table(values, codes), SigmoidSquares()))[0], oracle.params, atol=1e-6)


@several
def test_full_and_identity_covariances_match_scikit_learn(classes):
    values, codes = overlapping(classes, rows=91, columns=3)
    oracle = discriminant_analysis.QuadraticDiscriminantAnalysis(store_covariance=True).fit(values, codes)
    unbiased = np.allclose(oracle.covariance_[0], np.cov(values[codes == 0].T))  # Its releases differ.
    result = fitted(table(values, codes), Gaussian(unbiased=unbiased))
    assert_allclose(probabilities(result), oracle.predict_proba(values), atol=1e-9)
    result = fitted(table(values, codes), Gaussian(covariance="identity", priors=(1 / classes,) * classes))
    assert (predictions(result) == neighbors.NearestCentroid().fit(values, codes).predict(values)).all()


@pytest.mark.parametrize("model", [LeastSquares(), SigmoidSquares(l2=0.01), Svm()])
def test_each_label_gets_the_weights_that_it_would_get_alone(model):
    dataset = Generator(shape="multilabel").draw()
    for member, weights in zip(
        dataset.labels.membership.T, file_weights(fitted(dataset, model)), strict=True
    ):
        alone = fitted(table(dataset.values, member.astype(int)), model)
        assert_allclose(weights, file_weights(alone)[0], atol=1e-6)
