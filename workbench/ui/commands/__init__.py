"""The window's actions, a menu to a file."""

from workbench.ui.commands.data import add_data_actions
from workbench.ui.commands.edit import add_edit_actions
from workbench.ui.commands.model import add_model_actions
from workbench.ui.commands.playback import add_playback_actions
from workbench.ui.commands.view import add_view_actions

ADDERS = (add_edit_actions, add_data_actions, add_view_actions, add_playback_actions, add_model_actions)
