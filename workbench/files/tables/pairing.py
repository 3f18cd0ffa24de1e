"""Works out which of a file's arrays are data, which are their labels, and which name their columns."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.data.dataset import MAX_CLASSES
from workbench.files.tables.limits import MAX_CELLS
from workbench.files.tables.parts import held_out_parts
from workbench.files.tables.variables import Variables

_FEATURES = re.compile(r"features?|inputs?|images?|samples|patterns|data|meas|fea|x")
_LABELS = re.compile(r"labels?|lbls?|targets?|class(?:es)?|outputs?|species|groups?|gnd|y|t")
_NOT_OF_COLUMNS = re.compile(r"class|target|species|group|row", re.IGNORECASE)


def pairs_among(arrays: Variables) -> dict[str, str | None]:
    """Maps each matrix's name to that of its labels, or to None. The likeliest training data comes first."""
    pairs: dict[str, str | None] = {}
    for key, array in arrays.items():
        named = [
            other
            for other in named_as_labels(key, arrays)
            if not _is_list_of_names(arrays[other]) or max(arrays[other].shape) == array.shape[0]
        ]
        if named and (_endings(key, _FEATURES) or not is_vector(array)):
            pairs[key] = max(named, key=lambda other: _merit(arrays[other], array))
    free = [key for key in arrays if key not in {*pairs, *pairs.values()}]
    vectors = [key for key in free if is_vector(arrays[key])]
    one_hot = [key for key in free if key not in vectors and _is_one_hot_either_way(arrays[key])]
    for key in free:
        if key not in vectors + one_hot:
            pairs[key] = _only_labels(key, vectors, arrays) or _only_labels(key, one_hot, arrays)
    for key in one_hot:
        if key not in pairs.values():
            pairs[key] = _only_labels(key, vectors, arrays)
    pairs = pairs or dict.fromkeys(vectors)
    held_out = held_out_parts(pairs)

    def rank(key: str) -> tuple[bool, ...]:
        return key in held_out, pairs[key] is None, key in free, _is_text(arrays[key])

    return {key: pairs[key] for key in sorted(pairs, key=rank)}


def named_as_labels(key: str, others: Iterable[str]) -> list[str]:
    """Those of `others` that are named as the labels of `key`, as “ytrain” is for “Xtrain” or “train”."""
    endings = _endings(key, _FEATURES) | {_plain(key)}
    return [other for other in others if other != key and endings & _endings(other, _LABELS)]


def column_names_of(key: str, arrays: Variables) -> str | None:
    """The name of the array that has a different word for each column of the matrix `key`, or None."""
    shape = arrays[key].shape
    lists = [other for other in arrays if _is_list_of_names(arrays[other])]
    fitting = [other for other in lists if len(shape) == 2 and arrays[other].size == shape[1]]
    return next((other for other in fitting if other != key and not _NOT_OF_COLUMNS.search(other)), None)


def is_vector(array: Any) -> bool:
    return bool(max(array.shape) == math.prod(array.shape)) and not array.dtype.names


def is_one_hot(y: NDArray[Any]) -> bool:
    """True if y, of shape (rows, columns), has one 1 in each row, among 0s or among −1s."""
    if y.shape[1] < 2 or y.dtype.kind not in "biuf":
        return False
    return bool(((y == 1).sum(axis=1) == 1).all() and np.isin(y, (-1, 0, 1)).all())


def dense(array: Any) -> NDArray[Any]:
    return np.asarray(array.toarray() if hasattr(array, "toarray") else array)


def _only_labels(key: str, candidates: Iterable[str], arrays: Variables) -> str | None:
    """The one candidate whose shape and values best suit it to be the matrix's labels, or None."""
    matrix = arrays[key]
    merits = {
        other: _merit(arrays[other], matrix)
        for other in candidates
        if "name" not in other.lower() and not _is_list_of_names(arrays[other])
    }
    # A different number for each column is a mean, a scale or a weight.
    merits = {
        other: (fits, repeats, length)
        for other, (fits, repeats, length) in merits.items()
        if fits and (repeats or length == max(matrix.shape))
    }
    best = [other for other, merit in merits.items() if merit == max(merits.values())]
    return best[0] if len(best) == 1 else None


def _merit(labels: Any, matrix: Any) -> tuple[bool, bool, int]:
    """Ranks an array as a matrix's labels: by fitting its shape, then by repeating, then by length."""
    length = max(labels.shape)
    fits = length in (matrix.shape[0], matrix.shape[-1])
    return fits, fits and (not is_vector(labels) or _repeats(labels)), length


def _repeats(vector: Any) -> bool:
    length = int(max(vector.shape))
    return length > MAX_CELLS or len(np.unique(dense(vector))) < length


def _is_text(array: Any) -> bool:
    return array.dtype.kind in "OSU"


def _is_list_of_names(array: Any) -> bool:
    return _is_text(array) and is_vector(array) and not _repeats(array)


def _is_one_hot_either_way(array: Any) -> bool:
    if len(array.shape) != 2 or min(array.shape) > MAX_CLASSES or math.prod(array.shape) > MAX_CELLS:
        return False
    return is_one_hot(dense(array if array.shape[0] >= array.shape[1] else array.T))


def _plain(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _endings(key: str, pattern: re.Pattern[str]) -> set[str]:
    """What a name could be without its word for X or y: “train” for “Xtrain” and for “train_labels”."""
    plain = _plain(key)
    found = (pattern.match(plain, at) for at in range(len(plain)))
    return {plain[: match.start()] + plain[match.end() :] for match in found if match}
