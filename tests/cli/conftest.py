import json
import shlex

import pytest

from workbench.cli import main


class Command:
    """Runs `workbench fit` on tables given as text, in which | ends a line."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def file(self, name, text, encoding="utf-8"):
        path = self.folder / name
        path.write_bytes(text.replace("|", "\n").encode(encoding))
        return str(path)

    def run(self, table, flags="", encoding="utf-8", **others):
        words = ["fit", self.file("table.csv", table, encoding), *shlex.split(flags)]
        for flag, text in others.items():
            words += [f"--{flag}", self.file(f"{flag}.csv", text)]
        return main(words), *self.capsys.readouterr()

    def text(self, table, flags="", **others):
        status, out, err = self.run(table, flags, **others)
        assert (status, err) == (0, "")
        return out

    def report(self, table, flags="", **others):
        return json.loads(self.text(table, f"{flags} --json", **others), parse_constant=pytest.fail)

    def refusal(self, table, flags="", status=1, **others):
        got, out, err = self.run(table, flags, **others)
        assert (got, out, err.count("\n")) == (status, "", 1), err
        return err


@pytest.fixture
def command(tmp_path, capsys):
    return Command(tmp_path, capsys)
