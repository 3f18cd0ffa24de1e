"""The main window: it arranges the panes, and hands each the scene once a frame."""

import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QChildEvent, QCoreApplication, QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QMainWindow,
    QMessageBox,
    QWidget,
)

from workbench.core.models.parts.timeline import Timeline
from workbench.core.project.editing import empty_dataset
from workbench.core.project.project import Project
from workbench.core.project.view import View
from workbench.live.state.scene import Scene
from workbench.live.workspace import Workspace
from workbench.ui.application.appearance import add_theme_actions, appearance
from workbench.ui.application.process import TITLE
from workbench.ui.commands.data import add_data_actions
from workbench.ui.commands.edit import add_edit_actions
from workbench.ui.commands.export import Exporter
from workbench.ui.commands.forest import add_forest_actions
from workbench.ui.commands.help import HelpMenu
from workbench.ui.commands.lessons import Teaching
from workbench.ui.commands.marking import Marking
from workbench.ui.commands.menus import add_menus, fill_menus
from workbench.ui.commands.mixtures import add_mixture_actions
from workbench.ui.commands.model import add_model_actions
from workbench.ui.commands.opening import Opener, can_open
from workbench.ui.commands.own_code import add_code_actions
from workbench.ui.commands.playback import add_playback_actions
from workbench.ui.commands.preparing import Preparing
from workbench.ui.commands.questions import add_question_actions
from workbench.ui.commands.recovery import Recovery
from workbench.ui.commands.saving import Saver
from workbench.ui.commands.splits import add_split_actions
from workbench.ui.commands.system import add_system_actions
from workbench.ui.commands.view import add_view_actions
from workbench.ui.controls.actions import Actions
from workbench.ui.controls.numbers import finish_typing
from workbench.ui.controls.on_screen import DialogFitter
from workbench.ui.controls.widgets import ONE_STOP, column, lazy_menu, row, set_shown
from workbench.ui.panels.banner import Banner
from workbench.ui.panels.classes import ClassStrip
from workbench.ui.panels.lesson_card import LessonCard
from workbench.ui.panels.pane import Pane
from workbench.ui.panels.playbar import Playbar
from workbench.ui.panels.side import SidePanel
from workbench.ui.panels.strip import Strip
from workbench.ui.panels.toolbar import Toolbar
from workbench.ui.views import registry as views
from workbench.ui.views.base.dragging import Dragging
from workbench.ui.views.data.editor import Editor
from workbench.ui.views.data.view import DataView
from workbench.ui.window.arrangement import ROOMY, SMALLEST, Arrangement
from workbench.ui.window.frames import FrameClock
from workbench.ui.window.presentation import Presentation
from workbench.ui.window.step_panel import PresentedParts

if TYPE_CHECKING:
    from workbench.ui.dialogs.authoring.snapshots import StandIn
    from workbench.ui.window.hall.tools import HallTools


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, project: Project, view: View | None = None) -> None:
        self.workspace = workspace = Workspace(project, view)
        super().__init__()
        self._dialog_fitter = DialogFitter(self)
        self.setAcceptDrops(True)
        self._may_close = self._is_closed = False
        workspace.setParent(self)
        self.clock = FrameClock(workspace, self._draw)
        self.data = Pane(workspace, {"data": DataView}, lambda scene: ((), "data"))
        self.upper = Pane(workspace, views.VIEWS, views.upper_view)
        self.details = Pane(workspace, views.TABS, views.tab_views, tabbed=True)
        data_view = self.data.view("data")
        assert isinstance(data_view, DataView)
        self.data_view, self.plot, self.editor = data_view, data_view.plots[0], Editor(data_view.plots[0])
        data_view.plot_made.connect(self.editor.attach)
        self.classes, self.strip = ClassStrip(workspace, self.editor), Strip(workspace)
        self.side = SidePanel(workspace, ClassStrip(workspace, self.editor))
        self.saver, self.exporter = Saver(workspace, self), Exporter(workspace, self)
        self.recovery = Recovery(workspace, self.saver)
        self.marking = Marking(workspace, self, self.saver.save)
        self.opener = Opener(workspace, self, self.saver.open, self.marking.open)
        self.commands = Actions(self, self.clock.request, workspace.warn)
        self.preparing = Preparing(workspace, self, self.commands, self.opener)
        self.teaching = Teaching(
            workspace, self, self.commands, self.editor, self.strip, self.saver, self._stand_in
        )
        self.help_menu = HelpMenu(self, self.commands)
        self.presentation = Presentation(self, workspace, self.commands)
        self.hall: HallTools | None = None  # It comes with the menus.
        self._add_actions()
        self.toolbar, self.playbar = (
            Toolbar(workspace, self.commands, self.classes),
            Playbar(workspace, self.commands),
        )

        self.lesson_card = LessonCard(workspace, self.commands)
        panes = {"data": self.data, "upper": self.upper, "details": self.details}
        self.arrangement = Arrangement(workspace, panes, self.lesson_card, self.side)
        self.panes = self.arrangement.panes
        self.body = body = QWidget(focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(body)
        foot = row((self.strip, 1), self.presentation.links)
        self.banners = {
            "recovery": Banner(workspace, "recovery", can_dismiss=True),
            "autosave": Banner(workspace, "autosave", can_dismiss=False),
        }
        parts = (self.toolbar, (self.arrangement, 1), self.playbar, *self.banners.values(), foot)
        self._column = column(*parts, on=body)
        self._space_out(folded=False)
        self.setMinimumSize(SMALLEST)
        body.setFocus()
        self.resize(1366, 768)
        self.teaching.presenting_changed.connect(self.presentation.switch)
        self.closed.connect(self.teaching.close)
        self.editor.changed.connect(self.clock.request)
        appearance().changed.connect(self.clock.request)

    def _add_actions(self) -> None:
        actions, workspace, document = self.commands, self.workspace, self.workspace.document
        add_edit_actions(
            actions, document, self.editor, self.plot, self.classes, lambda: self.teaching.presenting
        )
        add_data_actions(actions, workspace, lambda: self.toolbar.choose_data())  # The toolbar is made later.
        add_view_actions(actions, document, self.editor)
        add_playback_actions(actions, workspace, self.strip)
        add_model_actions(actions, workspace, self.side)
        add_split_actions(actions, workspace)
        add_forest_actions(actions, workspace, self)
        add_mixture_actions(actions, document)
        add_code_actions(actions, workspace, self)
        self.side.models.offer(actions)
        for part in (self.opener, self.preparing, self.saver, self.recovery, self.exporter, self.marking):
            part.add_actions(actions)
        self.teaching.add_actions()
        self.presentation.add_actions()
        add_question_actions(actions, workspace, self)
        add_theme_actions(actions)
        add_system_actions(actions, workspace)
        actions.add(
            "quit", "Close", "Close this window", self.close, [QKeySequence.StandardKey.Quit, "Ctrl+W"]
        )
        about = "Find any command, view, model or lesson by name"
        actions.add("search", "Search…", about, self._search, "Ctrl+F")
        self._empty_menus = add_menus(self.menuBar())
        actions.refresh()

    def _fill_menus(self) -> None:
        """Fills the menus. This waits for the second frame, since their entries need every view imported."""
        from workbench.ui.commands.by_keys import add_node_actions, add_point_actions
        from workbench.ui.commands.copying import add_copy_actions
        from workbench.ui.commands.describing import add_describe_action
        from workbench.ui.commands.outcomes import add_outcome_actions
        from workbench.ui.commands.tabs import add_tab_actions
        from workbench.ui.commands.validation import add_validation_actions
        from workbench.ui.window.hall.tools import HallTools
        from workbench.ui.window.narrator import Narrator

        menus, self._empty_menus = self._empty_menus, {}
        add_outcome_actions(self.commands, self.workspace)
        add_point_actions(self.commands, self.plot, self.editor)
        add_node_actions(self.commands, self.workspace, self)
        add_tab_actions(self.commands, self.workspace, self.details)
        add_copy_actions(self.commands, self.workspace, (self.details, self.upper))
        add_describe_action(
            self.commands, self.workspace, (self.data, self.upper, self.details), self._column
        )
        Narrator(self, self.workspace, self.clock, self.lesson_card, self.strip)
        add_validation_actions(self.commands, self.workspace, self)
        self.hall = HallTools(self, self.body, self.workspace, self.commands, self.presentation)
        self._add_keyboard()
        self.closed.connect(self.hall.podium.end)
        self.teaching.presenting_changed.connect(self.hall.leave_at_once)
        recent = lazy_menu(self.opener.fill_recent, self)
        fill_menus(menus, self.commands, recent, lazy_menu(self.recovery.fill_discarded, self))

    def _add_keyboard(self) -> None:
        from workbench.ui.window.keyboard.navigator import Navigator
        from workbench.ui.window.keyboard.plain_keys import PlainKeys

        card = self.lesson_card
        for bar in (self.toolbar, self.side.models, self.playbar, self.presentation.links):
            bar.setProperty(ONE_STOP, True)
        # In the order of the work: the task, the data, the model, and what comes of them.
        parts = self.toolbar, self.data, self.arrangement.strip, self.side, self.upper, self.details
        navigator = Navigator(self, [(card.body, card), *((part,) for part in (*parts, self.playbar))])
        navigator.add_actions(self.commands)
        card.turned.connect(navigator.start_over)
        self.teaching.presenting_changed.connect(navigator.start_over)
        queued = Qt.ConnectionType.QueuedConnection  # New controls are on show only after the frame.
        card.begun.connect(navigator.lead_to, queued)
        card.begin_homework()  # It may have been opened with the window.
        for pane in (self.upper, self.details):
            pane.found.connect(navigator.enter, queued)
        PlainKeys(self, card, self.commands["hall:blank"])

    def _search(self) -> None:
        from workbench.ui.window.search.box import SearchBox
        from workbench.ui.window.search.sources import Findable

        if self._empty_menus:
            self._fill_menus()
        assert self.hall
        editor, openers = self.side.settings.editor, (self.teaching.follow, self.help_menu.show_page)
        findable = Findable(self.workspace, self.commands, editor, self.arrangement, *openers)
        SearchBox(*self.hall.popup_place(), findable.hits, self.workspace.warn).start()

    @property
    def is_idle(self) -> bool:
        """True if no work or frame is pending, so that what is drawn is final."""
        workspace = self.workspace
        return not (
            workspace.jobs.busy or self.clock.pending or workspace.task.title or workspace.exports.busy
        )

    def _stand_in(self) -> "StandIn":
        """Makes a window that presents unseen, as large as this one's screen, for the editor's previews."""
        from workbench.ui.dialogs.authoring.snapshots import StandIn

        window = MainWindow(Project(empty_dataset()))
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        window.setFixedSize(self.screen().size().expandedTo(self.size()))
        window.menuBar().setNativeMenuBar(False)
        window.teaching.presenting = True
        window.presentation.switch(True)
        window.setWindowState(Qt.WindowState.WindowNoState)
        return StandIn(window, window.workspace, lambda: window.is_idle)

    def _space_out(self, *, folded: bool) -> None:
        self._column.setContentsMargins(*((4, 0, 4, 3) if folded else (8, 2, 8, 7)))
        self._column.setSpacing(3 if folded else 6)
        self._is_folded = folded

    def _draw(self) -> None:
        if self._empty_menus and self.workspace.drawn_project:
            self._fill_menus()
        scene = self.workspace.scene()
        room = self.size() - QSize(self.teaching.editor_width, 0)
        folded = room.expandedTo(ROOMY) != room
        if folded != self._is_folded:
            self._space_out(folded=folded)
        presented = self.presentation.presented_parts(scene)
        set_shown(self.toolbar, presented is None or presented.toolbar)
        self.banners["recovery"].refresh(may_show=presented is None)  # An audience has no use for the offer.
        self.banners["autosave"].refresh()
        large: list[QWidget] = [self.lesson_card, self.data, self.upper, self.details]
        self.presentation.size_type(large=large, numbers=[self.strip], small=[self.playbar], panel=self.side)
        self.arrangement.arrange(scene, folded=folded, presented=presented)
        set_shown(self.playbar, self._has_playbar(scene, presented))
        set_shown(self.strip, self.strip.has_news or not self.arrangement.is_text_alone)
        self.strip.shows_stop = self.playbar.isHidden()
        spares_controls = self.clock.spares_controls(scene)
        data_first = self.data.isVisible() and self.clock.puts_data_first(scene)
        bars = (self.toolbar, self.lesson_card, self.playbar, self.strip)
        first = (self.data, *bars) if data_first else (*bars, self.data)
        others = [part for part in (self.upper, self.details, self.side) if part.isVisible()]
        for part in (*(part for part in first if part.isVisible()), *self.clock.due(others, scene)):
            if part is self.toolbar and spares_controls:
                continue
            try:
                part.show_scene(scene)
            except Exception as error:  # One faulty view must not freeze the others.
                sys.excepthook(type(error), error, error.__traceback__)
            if part is self.data and data_first:
                QCoreApplication.sendPostedEvents(self, QEvent.Type.UpdateRequest)
        if self.hall:
            self.hall.follow(presented)
        self.data.show_hint(self.editor.hint)
        if not (scene.in_gesture or spares_controls):
            self.arrangement.step_panel.fit()
            self.setWindowTitle(f"{self.saver.name.replace('[*]', '[*][*]')}[*] – {TITLE}")
            self.setWindowModified(self.workspace.tutor.has_unsaved_work)
            self.commands.refresh()
            for code in range(10):
                is_a_class = code < len(scene.dataset.classes) and scene.dataset.has_classes
                self.commands[f"class:{code}"].setVisible(is_a_class)
        # Paint now, as part of this frame.
        QCoreApplication.sendPostedEvents(self, QEvent.Type.UpdateRequest)

    def _has_playbar(self, scene: Scene, presented: PresentedParts | None) -> bool:
        if self.arrangement.is_text_alone:
            return False
        playable = [setup for setup in scene.project.setups if setup.offers(Timeline)]
        # Where the answer moves the plots anyway, a bar with nothing to play gives them its room.
        if presented and (veil := scene.veil) and set(presented.panes) != set(scene.view.panes):
            playable = [setup for setup in playable if not veil.hides(setup)]
        return bool(playable)

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Show, QEvent.Type.Resize):
            self.workspace.changed.emit()
        elif kind == QEvent.Type.WindowActivate:
            self.recovery.revise_offer()
            if not self.focusWidget():
                self.body.setFocus()  # Else Qt gives the first button the keyboard, and Space would press it.
        elif kind == QEvent.Type.ChildPolished:
            assert isinstance(event, QChildEvent)
            child = event.child()
            if isinstance(child, QDialog) and not isinstance(child, QMessageBox | QFileDialog):
                child.installEventFilter(self._dialog_fitter)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if can_open(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would delete the source.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.take(event.mimeData())

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        for dragging in self.findChildren(Dragging):  # Else a drag would end after its plot has gone.
            dragging.finish()
        finish_typing(self)
        if self.workspace.exports.files and not self._may_close:
            event.ignore()
            self.teaching.present(False)
            self.exporter.when_written(self.close)
        elif self.workspace.tutor.has_unsaved_work and not self._may_close:
            event.ignore()
            self.teaching.present(False)
            self.saver.when_all_safe(self.close_without_asking)
        elif not self._is_closed:
            self._is_closed = True
            self.clock.stop()
            self.workspace.close()
            self.saver.autosave.close()
            self.closed.emit()
