"""The one place that knows what a SOURCE can be."""

from dataclasses import replace

from workbench.api.applying import apply_to_setup, apply_to_split
from workbench.api.options import SPLIT_OPTIONS, Options, as_flag
from workbench.api.sources import CHOICE_OPTIONS, LAYOUT_OPTIONS, ChosenSetup, Reading, split_anew
from workbench.api.validating import with_validation
from workbench.cli.lessons import find_step
from workbench.cli.usage import LESSON_PREFIX
from workbench.core.errors import UsageError, WorkbenchError
from workbench.core.models.setup import Setup
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.core.wording import count
from workbench.files import tables
from workbench.files.lessons import shipped_lesson
from workbench.files.projects import is_project, load_project


def open_source(options: Options, reading: Reading) -> ChosenSetup:
    """SOURCE with the flags applied. What is wrong whatever the data is refused before a table is read."""
    name = options["source"]
    if name.startswith(LESSON_PREFIX):
        _refuse_flags_for_tables(options, "a lesson")
        lesson, place = find_step(name)
        step = shipped_lesson(lesson).steps[place]
        source = _saved(step.project, step.view, options, reading)
    elif is_project(name):
        _refuse_flags_for_tables(options, "a project")
        source = _saved(*load_project(name), options, reading)
    else:
        if "setup" in options:
            raise UsageError("--setup chooses among the setups of a project, and SOURCE is a table.")
        apply_to_setup(Setup(), options, as_flag)
        source = reading.open(name, options.get("test"))
    return with_validation(source.with_options(options, as_flag), options, as_flag)


def _refuse_flags_for_tables(options: Options, kind: str) -> None:
    """Some still have a use, for the files of --test and --predict."""
    useful = {"features"}
    if "test" in options or "predict" in options:
        useful |= set(LAYOUT_OPTIONS) - {"sheet", "labels_from"}
    if "test" in options:
        useful.add("skip_stray")
    for name in (*CHOICE_OPTIONS, *LAYOUT_OPTIONS):
        if name in options and name not in useful:
            raise UsageError(f"{as_flag(name, options[name])} is for reading a table, and SOURCE is {kind}.")


def _saved(project: Project, view: View, options: Options, reading: Reading) -> ChosenSetup:
    split = apply_to_split(project.split, options, as_flag)
    # A seed alone must not turn the rows of a test table into training rows.
    if "holdout" in options or (split.fraction and options.keys() & SPLIT_OPTIONS):
        project = split_anew(project, split)
    project = replace(project, split=split)
    if "test" in options:
        if held_out := int(project.dataset.held_out.sum()):
            raise WorkbenchError(
                f"The project holds out {count(held_out, 'row')}, which would mix with the test rows. "
                f"Train on all of the project's rows: {as_flag('holdout', 0)}"
            )
        test = reading.test_table(options["test"], None, project.dataset)
        dataset = tables.with_test_rows(project.dataset, test, None, reading.choices)
        project = replace(project, dataset=dataset)
    source = ChosenSetup(project, view=view)
    if "setup" in options:
        source = source.choosing(options["setup"])
    return source.using(options["features"]) if "features" in options else source
