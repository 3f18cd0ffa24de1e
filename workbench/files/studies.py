"""A validation's report as a table."""

import os
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from workbench.core.evaluation.report import NUMBER_SCORES, PER_ROW
from workbench.files.atomic import replacing
from workbench.files.results import csv_bytes, text_cell

Rows = Sequence[dict[str, Any]]


def rows_of(name: str, report: Any) -> Rows:
    """Return the rows of a study's report. `name` is one of `STUDIES`."""
    rows = _all_columns(name, report)
    filled = {key for row in rows for key, value in row.items() if value is not None}
    # The empty columns are those of classes.
    if any(key.endswith((*NUMBER_SCORES, PER_ROW)) for key in filled):
        return [{key: value for key, value in row.items() if key in filled} for row in rows]
    return [{key: value for key, value in row.items() if not key.endswith(NUMBER_SCORES)} for row in rows]


def _all_columns(name: str, report: Any) -> Rows:
    if name == "comparison":
        return list(report)
    if name == "folds":
        return [{key: value for key, value in report.items() if key != "by_class"}]
    if name in ("learning", "bias-variance"):
        lists = {
            report["setting"] if key == "values" else key: found
            for key, found in report.items()
            if isinstance(found, list)
        }
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    is_map = isinstance(report["setting"], list)
    names, values, best = (report[key] if is_map else [report[key]] for key in ("setting", "values", "best"))
    winners = {"best": best}
    if (evident := report["best_by_evidence"]) is not None:
        winners["best_by_evidence"] = evident if is_map else [evident]
    results = {
        key: np.array(found, dtype=object).ravel()
        for key, found in report.items()
        if isinstance(found, list) and key not in ("setting", "values", "best", "best_by_evidence")
    }
    return [
        {
            **dict(zip(names, place, strict=True)),
            **{key if key not in names else f"{key}_taken": found[index] for key, found in results.items()},
            **{key: int(list(place) == winner) for key, winner in winners.items()},
            "best_by": report["best_by"],
        }
        for index, place in enumerate(product(*values))
    ]


def _cell(value: object) -> str:
    if isinstance(value, str | list):
        return text_cell(value if isinstance(value, str) else ", ".join(value))
    return "" if value is None else str(value).removesuffix(".0")  # repr would name a numpy type.


def write_rows(rows: Rows, path: str | os.PathLike[str]) -> None:
    columns = [[_cell(row[key]) for row in rows] for key in rows[0]]
    with replacing(path) as temporary, temporary.open("wb") as stream:
        stream.writelines(csv_bytes(list(rows[0]), [columns]))
