"""Which column is the label, and which could not be."""

from collections.abc import Sequence

from workbench.core.data.dataset import MAX_CLASSES
from workbench.core.wording import listing
from workbench.files.tables.cells import Cells
from workbench.files.tables.kinds import holds_numbers, is_side_notes, words_in
from workbench.files.tables.table import Table

_LABEL_WORDS = frozenset({"class", "classes", "label", "labels", "target"})
_OUTCOME_WORDS = frozenset(
    {"species", "diagnosis", "outcome", "survived", "admit", "admitted", "default", "churn", "fraud", "spam"}
)


def is_continuous(cells: Cells) -> bool:
    if not holds_numbers(cells):
        return False
    distinct, seldom_repeats = len(cells.distinct_numbers), 2 * len(cells.distinct_numbers) > cells.filled
    if cells.whole:
        return distinct > 12 and seldom_repeats
    return distinct > 12 or (distinct > 2 and seldom_repeats)


def _has_few_values(cells: Cells) -> bool:
    return 0 < cells.distinct_ignoring_case <= MAX_CLASSES and not is_continuous(cells)


def likely_labels(table: Table) -> list[str]:
    """The columns of a few values that repeat, fewest first."""
    counts = {
        name: cells.distinct_ignoring_case
        for name, cells in zip(table.column_names, table.cells, strict=True)
        if _has_few_values(cells) and 2 <= cells.distinct_ignoring_case <= max(2, cells.filled * 2 / 3)
    }
    return sorted(counts, key=counts.__getitem__)


def guess_label(table: Table, features: Sequence[str]) -> tuple[str, ...]:
    if table.declared.label:
        return table.declared.label
    taken = {*features, *table.declared.ignored, *table.declared.dates}
    taken.update(name for index, name in enumerate(table.column_names) if is_side_notes(table, index))
    free = [name for name in table.column_names if name not in taken and table.column(name).filled]
    if not free:
        return ()
    last = free[-1]
    few = {name: words_in(name) for name in reversed(free) if _has_few_values(table.column(name))}
    named = [name for name, words in few.items() if words and _LABEL_WORDS.issuperset(words)]
    if last not in few or table.column(last).distinct_ignoring_case != 2:
        named += [name for name, words in few.items() if " ".join(words) in _OUTCOME_WORDS]
    named += [name for name, words in few.items() if _LABEL_WORDS.intersection(words)]
    if last not in few:
        likely = [name for name in likely_labels(table) if name in few]
        named += [
            name for name in likely if few[name] == ["y"] or (len(likely) == 1 and not table.has_header)
        ]
    return (named[0] if named else last,)


def label_problem(table: Table, name: str, *, as_category: bool) -> str | None:
    """Why a column cannot be the label, with the columns that could."""
    cells = table.column(name)
    amount = cells.distinct_ignoring_case
    if not cells.filled:
        fault = "is empty"
    elif is_continuous(cells) and not as_category:
        fault = f"is continuous, with {amount:,} different numbers, so it does not name classes"
    elif amount > MAX_CLASSES:
        shown = f"over {amount - 1:,}" if cells.overflowed else f"{amount:,}"
        fault = f"has {shown} different values, and the limit is {MAX_CLASSES} classes"
    else:
        return None
    likelier = [f"“{other}”" for other in likely_labels(table) if other != name]
    advice = f"Likelier labels: {listing(likelier)}." if likelier else "No other column looks like a label."
    return f"The label column “{name}” {fault}. {advice}"
