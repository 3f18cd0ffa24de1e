"""`workbench associate` makes Windows open project files with this copy of the program."""

import sys
from collections.abc import Sequence

from workbench.cli.usage import Parser
from workbench.core.errors import WorkbenchError


def run(words: Sequence[str]) -> int:
    parser = Parser(
        prog="workbench associate",
        description="On Windows, open .workbench files in this copy on a double click, for this user.",
    )
    parser.add_argument("--remove", action="store_true", help="undo it")
    options = parser.read(words)
    if sys.platform == "win32":
        from workbench.files.association import associate, dissociate

        print(dissociate() if options["remove"] else associate())
        return 0
    raise WorkbenchError(
        "This command is for Windows. The app for macOS needs no such step, "
        "and the archive for Linux has desktop/install.sh."
    )
