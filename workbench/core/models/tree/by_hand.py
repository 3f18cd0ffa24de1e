"""Splits that the user chose, as they are written in a flag and in a project: ``2:L:height<=1.5``."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple, Self

MOST_HAND_SPLITS = 100
_FORM = re.compile(r"\s*([0-9]{1,7})\s*:\s*(root|[LR]+)\s*:\s*(.*\S)\s*", re.DOTALL)


class HandSplit(NamedTuple):
    step: int  # From 1. It is made then, or as soon after as its node exists.
    path: str  # From the root, L for yes and R for no.
    rule: str  # "column<=threshold", or "column=level".

    @classmethod
    def read(cls, text: str) -> Self:
        if not (found := _FORM.fullmatch(text)):
            raise ValueError("should each be STEP:NODE:RULE, such as 1:root:x<=0.5 or 2:L:colour=red")
        return cls(int(found[1]), found[2].removeprefix("root"), found[3])

    @classmethod
    def of(cls, step: int, path: str, feature: str, threshold: float | None) -> Self:
        """A level has no threshold."""
        return cls(step, path, feature if threshold is None else f"{feature}<={float(threshold)!r}")

    @property
    def text(self) -> str:
        return f"{self.step}:{self.path or 'root'}:{self.rule}"

    def feature_and_threshold(
        self, names: Sequence[str], is_level: Sequence[bool]
    ) -> tuple[int, float] | None:
        """Return what the rule says of these features, or None if it names none of them."""
        if self.rule in names:
            return (feature, 0.5) if is_level[feature := names.index(self.rule)] else None
        name, _, written = self.rule.replace("≤", "<=").rpartition("<=")
        try:
            feature, threshold = names.index(name.strip()), float(written.replace("−", "-"))
        except ValueError:
            return None
        return (feature, threshold) if math.isfinite(threshold) and not is_level[feature] else None


def with_hand_split(texts: Sequence[str], new: HandSplit) -> tuple[str, ...]:
    """Return the splits with this one in place of any at its step or node, and without those beneath it."""
    earlier = map(HandSplit.read, texts)
    kept = [split for split in earlier if split.step != new.step and not split.path.startswith(new.path)]
    return tuple(split.text for split in sorted([*kept, new]))
