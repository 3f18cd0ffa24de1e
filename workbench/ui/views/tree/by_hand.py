"""The edits by which the user chooses a tree's splits, compares them with greed, and gives them up."""

from workbench.core.models.setup import MAX_SETUPS, Setup
from workbench.core.models.tree.by_hand import HandSplit, with_hand_split
from workbench.core.models.tree.tree import Tree
from workbench.core.project.comparing import with_copy
from workbench.core.settings import changed
from workbench.live.state.document import Document
from workbench.ui.views.tree.panels import PossibleSplit

_SETTING = "model.hand_splits"


def hand_splits(setup: Setup) -> tuple[str, ...] | None:
    """Return a setup's splits by hand, or None if its model takes none."""
    return getattr(setup.model, "hand_splits", None)


def split_by_hand(document: Document, tree: Tree, node: int, split: PossibleSplit) -> None:
    """Split a leaf at the playhead's next step, or replace a node's split at the step that made it."""
    step, path = min(int(tree.split_at[node]), tree.steps) + 1, tree.path_of(node)
    new = HandSplit.of(step, path, tree.transform.names[split.feature], split.threshold)
    if new.text not in (before := hand_splits(document.setup) or ()):
        document.edit_setup("Split by hand", {_SETTING: with_hand_split(before, new)})
    if new.text in (hand_splits(document.setup) or ()):  # A question's lock may have refused it.
        playhead = document.view.step
        document.look(node=path, step=None if playhead is None else max(playhead, step))


def can_go_back(document: Document) -> bool:
    return bool(hand_splits(document.setup)) and not document.is_locked("settings")


def can_compare(document: Document) -> bool:
    return can_go_back(document) and len(document.project.setups) < MAX_SETUPS


def back_to_greedy(document: Document) -> None:
    document.edit_setup("Go back to greedy splits", {_SETTING: ()})


def compare_with_greedy(document: Document) -> None:
    greedy = changed(document.setup, {_SETTING: ()})
    if not any(
        (one.model, one.features) == (greedy.model, greedy.features) for one in document.project.setups
    ):
        document.edit("Compare with the greedy tree", with_copy(document.project, greedy))
    document.look(side_by_side=True)
