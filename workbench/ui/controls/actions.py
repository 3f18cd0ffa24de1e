"""Everything that the user can ask for, as actions that menus, buttons and keys share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.ui.controls.keys import Keys, bindings, key_name, with_local_keys
from workbench.ui.controls.numbers import finish_typing
from workbench.ui.controls.widgets import tip
from workbench.ui.style.icons import icon
from workbench.ui.style.theme import Theme, current_theme

# Families of alternatives.
_ONE_OF = ("tool", "class", "shape", "curve", "speed", "tab", "theme", "folds", "axes", "best by")


@dataclass(frozen=True, eq=False)
class _State:
    action: QAction
    icon: Callable[[], str] | None
    text: Callable[[], str] | None
    enabled: Callable[[], object] | None
    checked: Callable[[], object] | None
    needs: str


def _is_among(name: str, names: tuple[str, ...]) -> bool:
    return name in names or name.partition(":")[0] + ":" in names


class Actions:
    def __init__(self, window: QWidget, used: Callable[[], None], refused: Callable[[str], None]) -> None:
        self._window, self._used, self._refused = window, used, refused
        self._states: dict[str, _State] = {}
        self._groups = {family: QActionGroup(window) for family in _ONE_OF}
        for group in self._groups.values():
            group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self._icons: dict[str, tuple[str, Theme]] = {}
        self._conditions: list[tuple[Callable[[], bool], tuple[str, ...], str]] = []
        self._offered: dict[tuple[str, ...], bool] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._states[name].action

    def __iter__(self) -> Iterator[str]:
        return iter(self._states)

    def add(
        self,
        name: str,
        text: str | Callable[[], str],
        about: str,
        run: Callable[[], object],
        keys: Keys | Sequence[Keys] = (),
        *,
        icon: str | Callable[[], str] = "",
        enabled: Callable[[], object] | None = None,
        needs: str = "",
        checked: Callable[[], object] | None = None,
    ) -> None:
        """Adds a named action. An argument that is a function is called again at each `refresh`.

        `needs` says what `enabled` asks for, as the end of the sentence "It needs …".
        """
        action = QAction(
            text if isinstance(text, str) else text(), self._window, checkable=checked is not None
        )
        listed = [keys] if isinstance(keys, Keys) else keys
        bound = [key for one in listed for key in bindings(one)]
        action.setShortcuts(list({key.toString(): key for key in bound}.values()))
        key, about = key_name(action.shortcut()), with_local_keys(about)
        action.setStatusTip(about)
        action.setToolTip(tip(f"{about} ({key})" if key else about))
        action.setIconVisibleInMenu(False)
        # Else a Mac goes by the text, and takes a class named "Exit" for the command.
        action.setMenuRole(QAction.MenuRole.AboutRole if name == "about" else QAction.MenuRole.NoRole)

        def trigger() -> None:
            finish_typing(self._window)
            try:
                run()
            except WorkbenchError as error:
                self._refused(str(error))
            self._used()

        action.triggered.connect(trigger)
        if (family := name.partition(":")[0]) in _ONE_OF:
            self._groups[family].addAction(action)
        self._window.addAction(action)
        picture = (lambda: icon) if isinstance(icon, str) else icon
        self._states[name] = _State(
            action,
            picture if icon else None,
            None if isinstance(text, str) else text,
            enabled,
            checked,
            needs,
        )

    def offer_only(self, when: Callable[[], bool], *names: str, needs: str = "") -> None:
        """Hide these actions unless the condition holds. A name that ends in a colon is a whole family."""
        self._conditions.append((when, names, needs))

    def why_not(self, name: str) -> str:
        """Return why an action was off at the last `refresh`. It is "" if it was on, or merely hidden."""
        for _, names, needs in self._conditions:
            if needs and _is_among(name, names) and not self._offered.get(names, True):
                return f"It needs {needs}."
        state = self._states[name]
        if state.action.isEnabled() or not state.action.isVisible():
            return ""
        return f"It needs {state.needs}." if state.needs else "It does not apply to what is on show."

    def refresh(self) -> None:
        for when, names, _ in self._conditions:
            is_offered = when()
            if self._offered.get(names, True) != is_offered:
                self._offered[names] = is_offered
                for name, state in self._states.items():
                    if _is_among(name, names):
                        state.action.setVisible(is_offered)
        for name, state in self._states.items():
            if state.text:
                state.action.setText(state.text())
            if state.enabled:
                state.action.setEnabled(bool(state.enabled()))
            if state.checked:
                state.action.setChecked(bool(state.checked()))
            if state.icon and (wanted := (state.icon(), current_theme())) != self._icons.get(name):
                self._icons[name] = wanted
                state.action.setIcon(icon(*wanted))
