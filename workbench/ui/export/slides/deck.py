"""Writes a lesson's steps on the pages of a PDF file."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QPageSize,
    QPainter,
    QPainterPath,
    QPdfWriter,
)

from workbench.core.errors import WorkbenchError
from workbench.core.project.project import Lesson
from workbench.core.questions.staging import staging
from workbench.live.state.scene import Scene
from workbench.live.work.task import Steps
from workbench.ui.export.figure import SIDES, Figure, Layout
from workbench.ui.export.published import PublishedScene, published_scene
from workbench.ui.export.slides.arranging import FOOT, LEAST_TYPE, PAGE, TITLE, SlidePlan, slide_plan
from workbench.ui.export.slides.rows import paint_rows
from workbench.ui.export.slides.words import Passage, PassageStack, plain, step_passages
from workbench.ui.style.theme import LIGHT
from workbench.ui.views import registry as views
from workbench.version import VERSION

_HEADING = 20  # The height of a plot's title, which the data alone does without.
_ROOMY = (480, 360)  # A plot in a smaller place is drawn up to this size and shrunk, with its type.
_MOST_SHRINKING = 1.3


def lesson_slides(lesson: Lesson, answers: bool) -> Steps[bytes]:
    # At any other resolution than the screen's, the axes come out misplaced.
    buffer, dots = QBuffer(), round(QGuiApplication.primaryScreen().logicalDotsPerInchX())
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setResolution(dots)
    pdf.setTitle(lesson.title)
    pdf.setCreator(f"Classifier Workbench {VERSION}")
    inches = QSizeF(PAGE.size()) / dots
    pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    with QPainter(pdf) as painter:
        for place in range(len(lesson.steps)):
            if place:
                pdf.newPage()
            yield from _paint_slide(painter, lesson, place, published_scene(lesson, place, answers=answers))
            yield (place + 1) / len(lesson.steps)
    return bytes(buffer.data().data())


def _paint_slide(painter: QPainter, lesson: Lesson, place: int, shown: PublishedScene) -> Steps[None]:
    step = lesson.steps[place]
    view = replace(shown.view, step=None) if step.plays and not shown.asking else shown.view
    with closing(Figure(shown.project, view, Layout(), {}, vector=True, asking=shown.asking)) as host:
        passages = yield from host.in_background(partial(step_passages, step, shown))
        panes = staging(step, is_open=shown.is_open).panes
        while panes and host.workspace.jobs.busy:
            yield None
        names, left_out = _plots_of(panes, host.workspace.scene())
        with ExitStack() as figures:
            while True:
                remarks = [Passage(plain(" ".join(left_out)), LIGHT.muted)] if left_out else []
                plan = slide_plan([*passages, *remarks], len(names))
                drawn = yield from _settled(host, names, plan, figures)
                if isinstance(drawn, dict):
                    break
                name, reason = drawn  # The others take its room.
                names.remove(name)
                if not (shown.veil and reason == shown.veil.message):
                    left_out.append(f"“{_title(name)}” is not shown. {reason}")
            _paint_frame(painter, lesson, place)
            for stack in plan.words:
                stack.paint(painter)
            for name, room in zip(names, plan.plots, strict=True):
                if names != ["data"]:
                    heading = QRectF(room.left(), room.top(), room.width(), _HEADING)
                    _paint_label(painter, heading, _title(name), Qt.AlignmentFlag.AlignHCenter, bold=True)
                    room.setTop(room.top() + _HEADING)
                if name in drawn:
                    _paint_plot(painter, drawn[name], room)
                else:
                    paint_rows(painter, shown.project.dataset, room)


def _plots_of(panes: Sequence[str], scene: Scene) -> tuple[list[str], list[str]]:
    """Return the views in these panes that a page can hold, and a sentence for each other."""
    of_pane = {"data": "data", "upper": views.upper_view(scene)[1], "details": views.open_tab(scene)}
    names = list(dict.fromkeys(of_pane[pane] for pane in panes))
    drawn = [name for name in names if name in views.PLOTS or name == "table"]
    return drawn, [f"“{_title(name)}” is only in the workbench." for name in names if name not in drawn]


def _title(name: str) -> str:
    return views.PLOTS[name].title if name in views.PLOTS else views.VIEWS[name].title


def _settled(
    host: Figure, names: Sequence[str], plan: SlidePlan, figures: ExitStack
) -> Steps[dict[str, Figure] | tuple[str, str]]:
    """Return a figure for each plot, or else the name of one that cannot be drawn and the reason."""
    drawn, scene = {}, host.workspace.scene()
    for name, room in zip(names, plan.plots, strict=True):
        if name not in views.PLOTS:
            continue
        width, height = room.width(), room.height() - (_HEADING if names != ["data"] else 0)
        panels = len(scene.panels) if name == "data" else 1
        wanted = max(1, _ROOMY[0] * min(panels, 2) / width, _ROOMY[1] / height)
        usual = max(min(wanted, _MOST_SHRINKING), SIDES[0] / min(width, height))
        for factor in (usual, 2 * usual):  # A legend of many classes needs the larger one.
            layout = Layout(name, round(factor * width), round(factor * height), scale=1)
            figure = Figure(scene.project, scene.view, layout, {}, vector=True, beside=host)
            figures.callback(figure.plots[0][0].deleteLater)
            try:
                yield from figure.settle()
            except WorkbenchError as error:
                if factor > usual or figure.plots[0][0].why_not:
                    return name, str(error)
            else:
                drawn[name] = figure
                break
    return drawn


def _paint_plot(painter: QPainter, figure: Figure, room: QRect) -> None:
    painter.save()
    painter.translate(room.topLeft())
    painter.scale(factor := room.width() / figure.layout.width, factor)
    figure.paint(painter)
    painter.restore()


def _paint_frame(painter: QPainter, lesson: Lesson, place: int) -> None:
    title = Passage(plain(lesson.steps[place].title or lesson.title, bold=True))
    PassageStack.filling([title], TITLE, 32, LEAST_TYPE).paint(painter)
    _paint_rule(painter)
    name = Passage(plain(lesson.title), LIGHT.muted)
    PassageStack.filling([name], FOOT.adjusted(0, 0, -100, 0), 14, LEAST_TYPE).paint(painter)
    _paint_label(painter, FOOT, f"{place + 1} / {len(lesson.steps)}", Qt.AlignmentFlag.AlignRight)


def _paint_rule(painter: QPainter) -> None:
    """Paint the line over the foot as one long dash.

    With little text across a page, Chromium would take it for vertical writing, and find no words in it.
    """
    font = QFont()
    font.setPixelSize(200)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(LIGHT.tint))
    outline = QPainterPath()
    outline.addText(0, 0, font, "—")
    ink = outline.boundingRect()
    painter.translate(FOOT.left(), FOOT.top() - 2)
    painter.scale(FOOT.width() / ink.width(), 2 / ink.height())  # A thinner one would not count.
    painter.drawText(QPointF(-ink.left(), -ink.center().y()), "—")
    painter.restore()


def _paint_label(
    painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag, *, bold: bool = False
) -> None:
    font = QFont()
    font.setPixelSize(14)
    font.setBold(bold)
    painter.setFont(font)
    painter.setPen(QColor(LIGHT.muted))
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)
