"""`workbench fit`."""

import json
from collections.abc import Sequence

from workbench.cli.applying import apply_to_setup, fit_strictly
from workbench.cli.flags import parser_with_flags
from workbench.cli.options import as_flag, with_advice
from workbench.cli.sources import Reading
from workbench.cli.summary import summary
from workbench.core.errors import WorkbenchError
from workbench.core.project import Setup
from workbench.core.report import report


def run(words: Sequence[str]) -> int:
    parser = parser_with_flags(
        "workbench fit", "workbench fit SOURCE [flags]", "Fit a classifier to a table."
    )
    parser.add_argument("--json", action="store_true", help="Print the report in place of the summary.")
    parser.add_argument("--predict", metavar="FILE", help="A table of rows to classify.")
    options = parser.read(words)
    reading = Reading.of(options, as_flag)
    setup = apply_to_setup(Setup(), options, as_flag)
    try:
        source = reading.open(options["source"], options.get("test"))
        new = reading.other_table(options["predict"]) if "predict" in options else None
        fit = fit_strictly(source.project.dataset, source.with_log(setup, options), options, as_flag)
        result = report(fit, None if new is None else source.rows_to_predict(new, fit))
    except WorkbenchError as error:
        raise with_advice(error, as_flag) from None
    print(json.dumps(result, allow_nan=False) if "json" in options else summary(fit, result))
    return 0
