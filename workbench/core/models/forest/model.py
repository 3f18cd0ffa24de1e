"""The random forest's settings, and its fit."""

import math
from functools import partial
from typing import Any, ClassVar, Literal

from workbench.core.data.feature_script import add_features
from workbench.core.data.features import Features
from workbench.core.data.training import Training
from workbench.core.errors import Remedy, WorkbenchError
from workbench.core.models.base import F, Fitted, points_of
from workbench.core.models.forest.chance import places_of
from workbench.core.models.forest.grove import Grove
from workbench.core.models.forest.growing import Planting, RankedColumns, grow_block, tree_blocks
from workbench.core.models.forest.predictors import (
    Afforestation,
    ForestClassifier,
    ForestPredictor,
    ForestRegressor,
)
from workbench.core.models.forest.script import add_forest
from workbench.core.models.forest.stand import Stand
from workbench.core.models.parts.cuts import Cuts
from workbench.core.models.parts.importance import Importance
from workbench.core.models.predictor import Part
from workbench.core.models.thresholds import MistakeCosts, mistake_costs_setting, threshold_setting
from workbench.core.models.tree.base import (
    ImpurityName,
    TreeModel,
    as_trees_see,
    criterion_setting,
    depth_setting,
    importance_lines,
    leaves_setting,
    min_leaf_setting,
    prune_setting,
)
from workbench.core.models.tree.candidates import targets_of_rows
from workbench.core.models.tree.tree import level_features, with_levels_low
from workbench.core.models.weighting import ClassWeights, add_class_weights, class_weights_setting
from workbench.core.optimizers.base import MAX_SEED
from workbench.core.script import Script
from workbench.core.settings import Situation, Variants, setting, settings
from workbench.core.spreading import spread
from workbench.core.wording import count, number

MOST_TREES = 1_000  # A `Stand` can add up 1,023 outputs in 64 bits.
_MOST_COLUMNS = 1_000_000
# The leaves that the trees' limits may allow in all. Classes seldom need them all, and a number does.
_MOST_LEAVES, _MOST_LEAVES_OF_A_NUMBER = 20_000_000, 8_000_000


@settings
class Forest(TreeModel):
    title: ClassVar[str] = "Random forest"
    about: ClassVar[str] = (
        "Averages many trees. Each is grown on its own random sample of the rows, "
        "and tries a few random columns at each split."
    )
    family: ClassVar[str] = "Trees and ensembles"
    variants: ClassVar[Variants] = {
        "Random forest": {"try_columns": None},
        "Bagging": {"try_columns": _MOST_COLUMNS},
    }
    parts: ClassVar[tuple[type[Part], ...]] = (Grove, Afforestation, Cuts, Importance)
    report_keys: ClassVar[tuple[str, ...]] = ("steps", "out_of_bag", "importance")
    formula_help: ClassVar[str] = (
        "A class's probability is the mean, over the T trees, of its share of the leaf that x falls in. "
        "Each tree is grown on N rows, drawn with replacement from the N training rows."
    )
    number_formula_help: ClassVar[str] = (
        "The prediction is the mean of the T trees' predictions. "
        "Each tree is grown on N rows, drawn with replacement from the N training rows."
    )

    kind: Literal["forest"] = "forest"
    trees: int = setting(
        100,
        "Trees",
        f"How many trees are averaged, up to {MOST_TREES:,}. More are steadier, and do not overfit.",
        ge=1,
        le=MOST_TREES,
        slider=(1, 300),
        log=True,
        counts_steps=True,
        flag="--trees",
    )
    try_columns: int | None = setting(
        None,
        "Try columns",
        "How many of the D columns each split may choose from, drawn at random. The usual number is √D "
        "rounded down, or D/3 rounded up to predict a number. With D or more, the forest is bagging.",
        ge=1,
        le=_MOST_COLUMNS,
        slider=(1, 30),
        log=True,
        unset="usual",
        flag="--try-columns",
    )
    depth: int | None = depth_setting()
    min_leaf: int = min_leaf_setting(rare=False)
    leaves: int | None = leaves_setting(rare=True)
    prune: float = prune_setting(rare=True)
    criterion: ImpurityName = criterion_setting(rare=True)
    class_weights: ClassWeights = class_weights_setting()
    threshold: float = threshold_setting(rare=True)
    mistake_costs: MistakeCosts = mistake_costs_setting()
    seed: int = setting(
        0, "Seed", "Fixes each tree's sample and columns.", ge=0, le=MAX_SEED, flag="--seed", rare=True
    )

    @property
    def name(self) -> str:
        return "Forest"

    def formula(self, situation: Situation) -> str:
        if situation.target == "number":
            return r"f(x) = \frac{1}{T} \sum_t f_t(x)"
        return r"p(k \mid x) = \frac{1}{T} \sum_t p_t(k \mid x)"

    def _tried(self, training: Training, features: int) -> int:
        usual = math.isqrt(features) if training.dataset.target is None else math.ceil(features / 3)
        return min(self.try_columns or usual, features)

    def _refuse_too_large(self, training: Training) -> None:
        rows, depth = len(training.values), 40 if self.depth is None else min(self.depth, 40)
        leaves = min(max(rows // self.min_leaf, 1), self.leaves or rows, 1 << depth)
        allowed = _MOST_LEAVES * 4 // max(len(training.classes), 4)  # A node keeps a count for each class.
        if training.dataset.target is not None:
            allowed = _MOST_LEAVES_OF_A_NUMBER
        if self.trees > (most := max(allowed // leaves, 1)):
            raise WorkbenchError(
                f"{count(self.trees, 'tree')} of up to {leaves:,} leaves each could fill the memory. "
                f"Grow at most {most:,}, or limit their size.",
                Remedy(f"Grow {count(most, 'tree')}", {"model.trees": most}),
            )

    def fit(self, training: Training, features: Features, watcher: object) -> Fitted[ForestPredictor]:
        self._refuse_too_large(training)
        transform, design = training.transformed(as_trees_see(features))
        criterion, tried = self.criterion_for(training), self._tried(training, len(design))
        columns = RankedColumns.of(with_levels_low(design, level_features(transform)))
        targets, rows = targets_of_rows(training), places_of(training)
        planting = Planting(columns, targets, rows, criterion, self.limits, self.prune, tried, self.seed)
        blocks = spread(partial(grow_block, planting), tree_blocks(self.trees, *design.shape))
        stand = Stand([tree for block in blocks for tree in block], criterion)
        return self._fitted(
            Grove(training, transform, stand, self.threshold, self.min_leaf, tried, self.seed)
        )

    def _fitted(self, grove: Grove) -> Fitted[ForestPredictor]:
        training, criterion = grove.training, grove.stand.criterion
        start = criterion.outputs(criterion.root(targets_of_rows(training)))
        predictor = (
            ForestClassifier(
                grove.transform, training.classes, False, self.threshold, grove, self.trees, start
            )
            if grove.has_classes
            else ForestRegressor(grove.transform, grove, self.trees, start)
        )
        return Fitted(training, predictor, (), (Afforestation(predictor), grove))

    def checked(self, fitted: F) -> F:
        _ = fitted.need(Grove).out_of_bag  # It is worked out here, so that no view has to wait for it.
        return fitted

    def describe_fit(self, fitted: Fitted[ForestPredictor]) -> str:
        tried, features = fitted.need(Grove).tried, len(fitted.predictor.transform.names)
        choice = (
            f"{tried:,} of the {features:,} columns" if tried < features else "every column: this is bagging"
        )
        if tried < features and features > len(fitted.training.used):
            choice += ", counting each level of a category"
        samples = "a bootstrap sample" if self.trees == 1 else "bootstrap samples"
        return (
            f"Grew {count(self.trees, 'tree')} on {samples} of {points_of(fitted)}. A split tries {choice}."
        )

    def report(self, fitted: Fitted[ForestPredictor]) -> dict[str, Any]:
        grove, importance, trees = fitted.need(Grove), fitted.need(Importance), fitted.predictor.trees
        rows, errors = int(grove.out_of_bag.rows[trees]), float(grove.out_of_bag.errors[trees])
        measured = (
            {"errors": round(errors)} if grove.has_classes else {"mse": errors / rows if rows else None}
        )
        return {
            "steps": trees,
            "out_of_bag": {"rows": rows, **measured},
            "importance": dict(zip(importance.names, importance.shares.tolist(), strict=True)),
        }

    def summary(self, fitted: Fitted[ForestPredictor]) -> list[list[str]]:
        found = self.report(fitted)["out_of_bag"]
        if not (rows := found["rows"]):
            line = "Every tree drew every row, so there is no out-of-bag error."
        elif "errors" in found:
            wrong = found["errors"]
            line = f"Out of bag: {wrong:,} of {count(rows, 'row')} wrong ({wrong / rows:.1%})."
        else:
            line = f"Out of bag: a mean squared error of {number(found['mse'])} on {count(rows, 'row')}."
        return [[self.describe_fit(fitted), line], importance_lines(fitted.need(Importance))]

    def write_script(self, script: Script, fitted: Fitted[ForestPredictor], features: Features) -> str:
        predictor, grove = fitted.predictor, fitted.need(Grove)
        add_features(script, fitted.training, as_trees_see(features), predictor.transform)
        if grove.stand.criterion.class_weights is not None:
            add_class_weights(script, self.class_weights, fitted.training)
        add_forest(script, grove, self.limits, self.prune)
        return predictor.choice_code() if isinstance(predictor, ForestClassifier) else "chosen = means"
