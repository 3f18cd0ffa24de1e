"""A learner's drawn prediction: the gestures that make it, and its marks beside the truth."""

import numpy as np
from PySide6.QtCore import Qt

from workbench.core.arrays import Floats
from workbench.core.geometry.axes import Axes
from workbench.core.models.fitting import Fit
from workbench.core.models.parts.descent import Descent, Trajectory
from workbench.core.objectives.plane import Plane
from workbench.core.project.question import MAX_STROKES, MAX_VERTICES, Stroke
from workbench.core.project.view import Limits
from workbench.live.state.asking import Asking
from workbench.live.state.scene import Scene
from workbench.ui.canvas.canvas import Pointer
from workbench.ui.canvas.captions import Label
from workbench.ui.canvas.marks import Arrow, Dots, Lines, Mark
from workbench.ui.style.markers import Marker
from workbench.ui.style.theme import Theme
from workbench.ui.views.base.dragging import Drag, as_one_edit
from workbench.ui.views.base.plot import Plot

_SPACING = 3  # Pixels between a stroke's vertices, at least.


def _strokes(scene: Scene, target: str) -> list[Floats]:
    answer, asking = scene.project.answer, scene.asking
    if not (answer and asking and asking.target == target):
        return []
    return [np.array(stroke) for stroke in answer.strokes if stroke]


def _whose(scene: Scene) -> str:
    is_students = scene.asking and scene.asking.is_students(scene.project)
    return "the student’s prediction" if is_students else "your prediction"


def _vertex(plot: Plot, pointer: Pointer) -> tuple[float, float]:
    frame = plot.frame
    across, up = frame.points(np.clip(pointer.pixel, 0, (frame.width, frame.height))).tolist()
    return across, up


def boundary_marks(scene: Scene, theme: Theme) -> list[Mark]:
    """Return the drawing, if these are the axes that it was drawn on. The line that is judged is dashed."""
    target = scene.asking.target if scene.asking else ""
    strokes = [] if target == "next-step" else _strokes(scene, target)
    if not (strokes and scene.asking) or scene.projected or scene.axes != scene.asking.axes:
        return []
    from workbench.core.questions.strokes import judged_lines

    assert scene.project.answer
    judged = judged_lines(scene.project.answer.strokes, scene.asking.window, target)
    marks: list[Mark] = [
        Lines([line for line in judged if len(line) == 2], theme.text, 1.5, dashed=True),
        Lines(strokes, theme.card, 5.5, jagged=True),
        Lines(strokes, theme.text, 2.5, jagged=True),
    ]
    if scene.in_gesture:
        return marks
    first = strokes[0]
    place = first[len(first) // 5] if len(first) > 2 else first.mean(axis=0)
    elsewhere = first[np.linspace(0, len(first) - 1, 8).astype(int)]
    return [*marks, Label(place, _whose(scene), theme.text, (1.1, 0), backed=True, elsewhere=elsewhere)]


def draw_boundary(plot: Plot, press: Pointer, axes: Axes | None) -> Drag:
    """Add a stroke to the learner's drawing. `axes` are the plot's, or None in a projection."""
    from workbench.core.questions.strokes import is_dot

    workspace = plot.workspace
    document, quiz = workspace.document, workspace.quiz
    assert document.asking
    noun = document.asking.target
    view, window, earlier = document.asking.step.view, document.asking.window, quiz.answer.strokes

    def look_back() -> None:
        document.choose_setup(view.setup)
        document.look(projection="columns", shown=view.shown, log_axes=view.log_axes, window=view.window)

    stroke: Stroke = (_vertex(plot, press),)

    def trace() -> Drag:
        nonlocal stroke
        last = press
        while len(stroke) < MAX_VERTICES:
            pointer = yield
            if np.hypot(*(pointer.pixel - last.pixel)) >= _SPACING:
                is_straight = pointer.modifiers & Qt.KeyboardModifier.ShiftModifier
                stroke, last = (*(stroke[:1] if is_straight else stroke), _vertex(plot, pointer)), pointer
                strokes = earlier if is_dot(stroke, window) else (*earlier, stroke)
                if strokes != quiz.answer.strokes:
                    quiz.draft("Draw a prediction", strokes=strokes, typed="")

    if axes != document.asking.axes:
        workspace.say("The question is about other axes.", ("Show them", look_back))
    elif len(earlier) >= MAX_STROKES:
        workspace.say(f"A drawing has at most {MAX_STROKES} strokes. Clear it to start again.")
    else:
        try:
            yield from as_one_edit(document, trace())
        finally:  # After the gesture, whose end clears what has been said.
            if is_dot(stroke, window):
                workspace.say(f"A dot is no {noun}. Drag to draw a line.")


def _is_asked_plane(asking: Asking, fit: Fit, plane: Plane) -> bool:
    step = asking.step
    is_asked = fit.setup.id == step.project.setup(step.view.setup).id
    return is_asked and bool((plane.directions[[0, 1], asking.weight_pair(fit)] == 1).all())


def landing_window(scene: Scene, fit: Fit, plane: Plane) -> Limits | None:
    """Return a window close round the step that is asked about, until the playhead leaves it."""
    asking = scene.asking
    if not (asking and asking.target == "next-step" and _is_asked_plane(asking, fit, plane)):
        return None
    point = fit.need(Descent).waypoint(asking.step.view.step)
    here = plane.project(point.weights)
    reach = trajectory.reach if (trajectory := fit.part(Trajectory)) else 0.0
    if point.leaving and scene.waypoint(fit).step - point.step in (0, 1):
        ends = np.vstack([plane.project(point.leaving.weights), *_strokes(scene, "next-step")])
        reach = float(np.abs(ends - here).max())
    if not 1e-9 * (1 + np.abs(here).max()) < reach < 1e100:
        return None
    (left, bottom), (right, top) = (here - 1.3 * reach).tolist(), (here + 1.3 * reach).tolist()
    return left, right, bottom, top


def landing_marks(scene: Scene, fit: Fit, plane: Plane, theme: Theme) -> list[Mark]:
    asking, marks = scene.asking, list[Mark]()
    if not (asking and asking.target == "next-step" and _is_asked_plane(asking, fit, plane)):
        return marks
    point, strokes = fit.need(Descent).waypoint(asking.step.view.step), _strokes(scene, "next-step")
    here, side = plane.project(point.weights), 1.0
    if point.leaving and not asking.is_open(scene.project):
        landing, colour = plane.project(point.leaving.weights), theme.setups[fit.setup.id]
        side = 1.0 if strokes and strokes[-1][-1][0] > landing[0] else -1.0  # The labels turn apart.
        words = Label(landing, f"step {point.step + 1:,}", colour, (-1.3 * side, 0), backed=True)
        marks += [Arrow(here, landing, colour, 2.6), words]
    if strokes:
        click = strokes[-1][-1]
        marks += [
            Lines([np.array([here, click])], theme.text, 1.4, dashed=True),
            Dots(click, Marker("cross", 14, theme.text, theme.card, 1)),
            Label(click, _whose(scene), theme.text, (1.15 * side, 0), backed=True),
        ]
    return marks


def place_landing(plot: Plot, press: Pointer, fit: Fit, plane: Plane) -> Drag:
    workspace = plot.workspace
    document, asking = workspace.document, workspace.document.asking
    assert asking

    def look_back() -> None:
        document.choose_setup(asking.step.view.setup)
        document.look(plane=asking.step.view.plane or asking.weight_pair(fit), path_plane=False)

    def follow(pointer: Pointer) -> Drag:
        while True:
            workspace.quiz.draft("Place a prediction", strokes=((_vertex(plot, pointer),),), typed="")
            pointer = yield

    if _is_asked_plane(asking, fit, plane):
        yield from as_one_edit(document, follow(press))
    else:
        workspace.say("The question is about other weights.", ("Show them", look_back))
