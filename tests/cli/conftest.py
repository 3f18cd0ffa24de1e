import json
import shlex
import shutil
from pathlib import Path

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


class Shell:
    """Runs any command in a folder that has table.csv and six.workbench, a project of six setups."""

    def __init__(self, capsys):
        self.capsys = capsys

    def text(self, line):
        status, (out, err) = main(shlex.split(line)), self.capsys.readouterr()
        assert (status, err) == (0, "")
        return out

    def report(self, line):
        return json.loads(self.text(f"{line} --json"))

    def refusal(self, line, status=1):
        before = {file: file.read_bytes() for file in Path().iterdir()}
        got, (out, err) = main(shlex.split(line)), self.capsys.readouterr()
        assert (got, out, err.count("\n")) == (status, "", 1), err
        assert {file: file.read_bytes() for file in Path().iterdir()} == before
        return err


@pytest.fixture
def shell(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "k,x,y,z|a,1,2,5|a,2,1,3|b,3,5,4|a,4,4,1|b,5,1,2|b,6,3,6|b,2,4,2|a,5,2,4"
    Path("table.csv").write_text(rows.replace("|", "\n"))
    shutil.copyfile(Path(__file__).parents[1] / "files" / "fixtures" / "version-1.workbench", "six.workbench")
    return Shell(capsys)
