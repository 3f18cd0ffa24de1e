"""Reads tables. A format's reader makes a `Table`; `plan` and `to_dataset` say what it means."""

from workbench.files.tables.converting import to_dataset, with_positive
from workbench.files.tables.decoding import StrayWord
from workbench.files.tables.loading import load_table, parse_text
from workbench.files.tables.matching import rows_to_predict, with_test_rows
from workbench.files.tables.planning import Choices, ColumnPlan, Plan, Role, plan
from workbench.files.tables.second import load_second_table, load_table_to_predict
from workbench.files.tables.table import Declared, ReadOptions, Table
from workbench.files.tables.workbook import SheetError

__all__ = [
    "Choices",
    "ColumnPlan",
    "Declared",
    "Plan",
    "ReadOptions",
    "Role",
    "SheetError",
    "StrayWord",
    "Table",
    "load_second_table",
    "load_table",
    "load_table_to_predict",
    "parse_text",
    "plan",
    "rows_to_predict",
    "to_dataset",
    "with_positive",
    "with_test_rows",
]
