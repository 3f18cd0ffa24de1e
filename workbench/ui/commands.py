"""The window's actions on data, view and playback."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from workbench.core.dataset import MAX_CLASSES
from workbench.core.editing import empty_dataset, with_multilabel, with_new_data
from workbench.core.generators import SHAPES, Generator
from workbench.core.history import Change
from workbench.core.view import LAYERS, PANES
from workbench.live.document import NO_ROWS
from workbench.live.playback import SPEEDS
from workbench.ui.panels.data_chooser import draw_points
from workbench.ui.panels.playbar import speed_name
from workbench.ui.plots.editor import TOOLS
from workbench.ui.views import TABS
from workbench.ui.widgets import literal

if TYPE_CHECKING:
    from workbench.ui.window import MainWindow

Standard = QKeySequence.StandardKey


def add_edit_actions(window: "MainWindow") -> None:
    add, document, editor, classes = window.commands.add, window.bench.document, window.editor, window.classes

    def named(verb: str, changes: list[Change]) -> str:
        return f"&{verb}: {literal(changes[-1].text, 40)}" if changes else f"&{verb}"

    add(
        "undo",
        lambda: named("Undo", document.history.done),
        "Take back the last edit",
        document.undo,
        Standard.Undo,
        icon="undo",
        enabled=lambda: document.history.done,
    )
    add(
        "redo",
        lambda: named("Redo", document.history.undone),
        "Make the edit again",
        document.redo,
        [Standard.Redo, "Ctrl+Y"],
        icon="redo",
        enabled=lambda: document.history.undone,
    )
    for name, tool in TOOLS.items():
        add(
            f"tool:{name}",
            tool.title,
            tool.hint.capitalize(),
            partial(editor.choose_tool, name),
            tool.key,
            icon=name,
            checked=partial(lambda own: editor.tool == own, name),
        )
    add("cursor", "Keyboard cursor", "Work the data plot with the arrow keys", window.plot.setFocus, "K")
    add(
        "larger brush",
        "Larger brush",
        "Widen the spray and the eraser",
        partial(editor.resize_brush, 1.25),
        "]",
    )
    add(
        "smaller brush",
        "Smaller brush",
        "Narrow the spray and the eraser",
        partial(editor.resize_brush, 0.8),
        "[",
    )
    add("select all", "Select all", "Select every point", editor.select_all, Standard.SelectAll)

    def drop() -> None:
        document.select(NO_ROWS)
        document.look(probe=None)

    def can_drop() -> bool:
        return bool(len(document.selection) or document.view.probe) and not window.teaching.presenting

    add("select none", "Select none", "Drop the selection, and free the probe", drop, "Esc", enabled=can_drop)
    add(
        "delete",
        "Delete the selected points",
        "Remove the selected points",
        editor.delete_selected,
        ["Del", "Backspace"],
        enabled=lambda: len(document.selection),
    )

    def class_title(code: int) -> str:
        return literal(document.dataset.classes[code]) if code < len(document.dataset.classes) else ""

    for code in range(10):
        add(
            f"class:{code}",
            partial(class_title, code),
            "Place points of this class, or give it to the selected ones",
            partial(editor.choose_class, code),
            str((code + 1) % 10),
            checked=partial(lambda own: editor.active_class == own, code),
        )
    add(
        "next class",
        "Next class",
        "Choose the following class",
        lambda: editor.choose_class((editor.active_class + 1) % len(document.dataset.classes)),
        "C",
    )
    add(
        "add class",
        "Add a class",
        "Add an empty class",
        classes.add,
        "N",
        icon="add",
        enabled=lambda: len(document.dataset.classes) < MAX_CLASSES,
    )
    add(
        "rename class",
        "Rename the class…",
        "Give the chosen class another name",
        lambda: classes.rename(editor.active_class),
        "F2",
    )
    add(
        "remove class",
        "Remove the class",
        "Remove the chosen class and its points",
        lambda: classes.remove(editor.active_class),
        enabled=lambda: len(document.dataset.classes) > 2,
    )


def add_data_actions(window: "MainWindow") -> None:
    add, bench, document = window.commands.add, window.bench, window.bench.document

    def is_drawn(shape: str) -> bool:
        return document.project.generator is not None and document.project.generator.shape == shape

    def draw(shape: str) -> None:
        draw_points(bench, replace(document.project.generator or Generator(), shape=shape))

    def draw_again() -> None:
        if generator := document.project.generator:
            draw_points(bench, replace(generator, seed=(generator.seed + 1) % 2**32))

    def clear() -> None:
        """The columns, the classes and the axes stay."""
        emptied = replace(document.dataset.take(NO_ROWS), name="", skipped=(), notes=())
        document.edit("Clear the points", replace(document.project, dataset=emptied, generator=None))

    def start_afresh() -> None:
        document.edit("Start a blank plane", with_new_data(document.project, empty_dataset()), new_table=True)

    def toggle_multilabel() -> None:
        before, on = document.dataset, not document.dataset.labels.multilabel
        document.edit_data("Several labels" if on else "One class a point", with_multilabel(before, on))
        if on:
            bench.say("Click a point to give it the chosen class as a label, or to take that label away.")
        else:
            bench.say(
                f"Points keep their first label; {len(before) - len(document.dataset):,} with none are gone."
            )

    for name, shape in SHAPES.items():
        add(
            f"shape:{name}",
            shape.title,
            f"Replace the points by: {shape.title}",
            partial(draw, name),
            checked=partial(is_drawn, name),
        )
    add(
        "draw again",
        "Draw again",
        "Draw the same shape with the next seed",
        draw_again,
        "R",
        enabled=lambda: document.project.generator,
    )
    add(
        "data settings",
        "Size, noise and held-out share…",
        "Set how the points are drawn and split",
        lambda: window.toolbar.choose_data(),
        "D",
    )
    add(
        "multilabel",
        "Several labels a point",
        "Let each point be in any number of classes",
        toggle_multilabel,
        checked=lambda: document.dataset.labels.multilabel,
    )
    add(
        "clear",
        "Clear the points",
        "Remove every point",
        clear,
        "Ctrl+Backspace",
        enabled=lambda: len(document.dataset),
    )
    add("blank", "Blank plane", "Start again with two empty classes", start_afresh)


def add_view_actions(window: "MainWindow") -> None:
    add, document, editor = window.commands.add, window.bench.document, window.editor

    def toggle(field: str, name: str) -> None:
        names = getattr(document.view, field)
        document.look(**{field: tuple(n for n in names if n != name) if name in names else (*names, name)})

    def is_on(field: str, name: str) -> bool:
        return name in getattr(document.view, field)

    for name, layer in LAYERS.items():
        add(
            f"layer:{name}",
            layer.title,
            layer.about,
            partial(toggle, "layers", name),
            checked=partial(is_on, "layers", name),
        )

    def toggle_pane(name: str) -> None:
        if document.view.panes != (name,):  # One must stay.
            toggle("panes", name)

    for name, title in PANES.items():
        add(
            f"pane:{name}",
            title,
            "Show or hide this pane",
            partial(toggle_pane, name),
            checked=partial(is_on, "panes", name),
        )
    for name, kind in TABS.items():
        add(
            f"tab:{name}",
            kind.title,
            kind.about,
            partial(document.look, tab=name),
            checked=partial(lambda own: window.details.current == own, name),
        )
    add(
        "fit view", "Fit to view", "Show all the points", partial(document.look, window=None), "F", icon="fit"
    )
    add("zoom in", "Zoom in", "Look closer", partial(editor.zoom_by, 0.8), ["+", "="])
    add("zoom out", "Zoom out", "See more of the plane", partial(editor.zoom_by, 1.25), "-")
    add(
        "equal aspect",
        "Equal aspect",
        "Make a unit as long across as up",
        lambda: document.look(equal_aspect=not document.view.equal_aspect),
        "Q",
        checked=lambda: document.view.equal_aspect,
    )
    add(
        "log axes",
        "Log axes",
        "Give logged columns a logarithmic axis",
        lambda: document.look(log_axes=not document.view.log_axes, window=None, equal_aspect=None),
        enabled=lambda: document.setup.features.log,
        checked=lambda: document.view.log_axes,
    )


def add_playback_actions(window: "MainWindow") -> None:
    add, playback, fitter, strip = (
        window.commands.add,
        window.bench.playback,
        window.bench.fitter,
        window.strip,
    )

    def has_run() -> bool:
        return playback.run is not None

    add(
        "play",
        lambda: "Pause" if playback.playing else "Play",
        "Play or pause the optimizer's run",
        playback.toggle,
        "Space",
        icon=lambda: "pause" if playback.playing else "play",
        enabled=has_run,
    )
    add(
        "forward",
        "Step",
        "Go one step on",
        partial(playback.step, 1),
        "Right",
        icon="forward",
        enabled=has_run,
    )
    add(
        "back",
        "Step back",
        "Go one step back",
        partial(playback.step, -1),
        "Left",
        icon="back",
        enabled=has_run,
    )
    add(
        "first",
        "To the start",
        "Go to the first step",
        playback.rewind,
        "Home",
        icon="first",
        enabled=has_run,
    )
    add("last", "To the end", "Go to the last step", playback.to_end, "End", icon="last", enabled=has_run)
    add(
        "stop",
        "Stop",
        "End the fit where it is, and keep its path",
        fitter.stop,
        "Ctrl+.",
        enabled=lambda: fitter.busy,
    )
    for speed in SPEEDS:
        add(
            f"speed:{speed}",
            speed_name(speed),
            "How fast the playback runs",
            partial(playback.set_speed, speed),
            checked=partial(lambda own: playback.speed == own, speed),
        )
    add(
        "remedy",
        "Apply the remedy",
        "Do what the strip at the foot offers",
        strip.take_offer,
        "Ctrl+R",
        enabled=lambda: strip.has_offer,
    )
    add(
        "next diagnosis",
        "Next diagnosis",
        "Show the next diagnosis in the strip",
        strip.show_next,
        enabled=lambda: strip.diagnosis_count > 1,
    )
