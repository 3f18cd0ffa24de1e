"""Opens a command's SOURCE, which is a table, a project or a lesson's step."""

import sys
from dataclasses import replace
from pathlib import Path

from workbench.api.applying import apply_to_setup, apply_to_split
from workbench.api.options import SPLIT_OPTIONS, OptionValues, as_flag
from workbench.api.sources import CHOICE_OPTIONS, LAYOUT_OPTIONS, ChosenSetup, SourceReader, split_anew
from workbench.api.validating import with_validation
from workbench.cli.lessons import find_step
from workbench.cli.usage import LESSON_PREFIX, SAMPLE_PREFIX
from workbench.core.data.dataset import TargetKind
from workbench.core.data.deriving import without_derived
from workbench.core.errors import UsageError, WorkbenchError
from workbench.core.project.preparing import with_more_rows
from workbench.core.project.project import Project
from workbench.core.project.retargeting import WITHOUT_LABELS, usual_setup
from workbench.core.project.view import View
from workbench.core.wording import count
from workbench.files import tables
from workbench.files.lessons import shipped_lesson
from workbench.files.projects import is_project, load_project
from workbench.files.samples import sample_called
from workbench.files.step_sources import StepSource


def open_source(options: OptionValues, reader: SourceReader) -> ChosenSetup:
    """Opens SOURCE, and applies the flags. Flags that suit no data are refused before a table is read."""
    name = options["source"]
    if name.startswith(SAMPLE_PREFIX):
        sample = sample_called(name.removeprefix(SAMPLE_PREFIX))
        own = (
            {"target": sample.target} if sample.target and not options.keys() & {"label", "no_label"} else {}
        )
        options = {**own, **options, "source": str(sample.path)}
        return open_source(options, SourceReader.of(options, as_flag))
    if name.startswith(LESSON_PREFIX):
        _refuse_flags_for_tables(options, "a lesson")
        lesson, place = find_step(name)
        step = shipped_lesson(lesson).steps[place]
        source = _saved(step.project, step.view, options, reader)
    elif of_a_file := StepSource.named_by(name):
        _refuse_flags_for_tables(options, "a lesson")
        if "save" in options and is_same_file(of_a_file.path, options["save"]):
            raise UsageError("--save would put one step in place of the whole lesson. Choose another name.")
        source = _saved(*of_a_file.scene(), options, reader)
    elif is_project(name):
        _refuse_flags_for_tables(options, "a project")
        project, view = load_project(name)
        source = _saved(project, view, options, reader)
        if project.lesson and project.lesson.homework:
            hint = f"For a step, add its number, as in “{name}:1”."
            print(f"workbench: This is the scene outside the homework, not its data. {hint}", file=sys.stderr)
    else:
        if "setup" in options:
            raise UsageError("--setup chooses among the setups of a project, and SOURCE is a table.")
        target: TargetKind = "number" if "target" in options else "classes"
        usual = WITHOUT_LABELS if "no_label" in options else usual_setup(target)
        apply_to_setup(usual, options, as_flag, target)
        source = reader.open(name, options.get("test"))
    return with_validation(source.with_options(options, as_flag), options, as_flag)


def is_same_file(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(other)
    except OSError:  # One of them does not exist.
        return False


def _refuse_flags_for_tables(options: OptionValues, kind: str) -> None:
    """Refuses the flags for reading a table, unless the files of --test or --predict can use them."""
    useful = {"features", "target", *(("label", "positive") if "derive" in options else ())}
    if "test" in options or "predict" in options:
        useful |= set(LAYOUT_OPTIONS) - {"sheet", "labels_from"}
    if "test" in options:
        useful.add("skip_stray")
    for name in (*CHOICE_OPTIONS, *LAYOUT_OPTIONS):
        if name in options and name not in useful:
            raise UsageError(f"{as_flag(name, options[name])} is for reading a table, and SOURCE is {kind}.")


def _saved(project: Project, view: View, options: OptionValues, reader: SourceReader) -> ChosenSetup:
    project = reader.preparer.prepare_again(project, reader.choices)
    split = apply_to_split(project.split, options, as_flag)
    # A seed alone must not turn the rows of a test table into training rows.
    if "holdout" in options or (split.is_random and options.keys() & SPLIT_OPTIONS):
        project = split_anew(project, split)
    project = replace(project, split=split)
    if "test" in options:
        if held_out := int(project.dataset.held_out.sum()):
            raise WorkbenchError(
                f"The project holds out {count(held_out, 'row')}, which would mix with the test rows. "
                f"Train on all of the project's rows: {as_flag('holdout', 0)}"
            )
        given = without_derived(project.dataset)
        test = reader.test_table(options["test"], None, given)
        project = with_more_rows(project, tables.with_test_rows(given, test, None, reader.choices))
    source = ChosenSetup(project, view=view)
    if "setup" in options:
        source = source.choosing(options["setup"])
    return source.using(options["features"]) if "features" in options else source
