"""A message names the controls of the window, the keywords of the API or the flags of a command."""

import ast
import json
import re
import zipfile
from pathlib import Path

import pytest

import workbench
from workbench.cli import main
from workbench.core.mentions import Mention, reworded
from workbench.files.projects import load_project

SOURCE = Path(workbench.__file__).parent
FLAG = re.compile(r"(?<![\w-])--[a-z]")
RIVALS = "size,age,kind,x\n" + "".join(
    f"{n * 7 % 11}.5,{n * 5 % 7}.1,{'yn'[n // 3 % 2]},{n % 3}\n" for n in range(20)
)


def quoted_flags(path):
    tree = ast.parse(path.read_text("utf-8"))
    # A docstring is no message, and neither is the flag that a setting declares.
    exempt = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr | ast.keyword)
              and getattr(node, "arg", "flag") == "flag"}  # fmt: skip
    texts = (n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and id(n) not in exempt)
    return [
        text
        for text in texts
        if isinstance(text, str) and FLAG.search(text) and text not in ("--helper", "--no-")
    ]


def test_no_flag_is_quoted_below_the_commands():
    paths = [path for path in SOURCE.rglob("*.py") if path.relative_to(SOURCE).parts[0] != "cli"]
    found = {
        path.name: flags
        for path in paths
        if "--" in path.read_text("utf-8") and (flags := quoted_flags(path))
    }
    assert found == {"mentions.py": [mention.words["command"] for mention in Mention]}


@pytest.mark.parametrize("mention", [m for m in Mention if m is not Mention.REPORT], ids=lambda m: m.name)
def test_a_mention_names_what_exists(mention, capsys):
    controls = "".join(path.read_text("utf-8") for path in SOURCE.glob("ui/[dc][io][am]*/*.py"))
    for name in re.findall("(?:“|▸ )([^”)]+)", str(mention)):
        assert f'"{name}"' in controls
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    assert mention.words["command"].strip("()") in capsys.readouterr().out
    keyword = re.search(r"\w+", mention.words["api"])[0]
    function = workbench.fit if mention is Mention.CODE else workbench.read_table
    with pytest.raises(TypeError, match="no keyword 'zzz'"):
        function(None, **{keyword: None}, zzz=1)


def test_an_error_in_each_wording(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_bytes("x,y\n1,é\n2,b\n".encode("cp1252"))
    with pytest.raises(workbench.WorkbenchError, match=r"another encoding \(encoding=…\)\.$"):
        workbench.read_table(path, encoding="utf-8")
    assert main(["fit", str(path), "--encoding", "utf-8"]) == 1
    assert capsys.readouterr().err.endswith("another encoding (--encoding).\n")


def test_a_note_in_each_wording_also_from_a_project(tmp_path, capsys):
    (table := tmp_path / "t.csv").write_text(RIVALS)
    saved = tmp_path / "t.workbench"
    workbench.save_project(saved, workbench.read_table(table))
    with zipfile.ZipFile(saved) as archive:  # As version 0.1.0 wrote it.
        assert any(b"choose the label (--label)." in archive.read(name) for name in archive.namelist())
    (note,) = load_project(saved)[0].dataset.notes
    assert note.endswith("choose the label (“Label”, in the table’s preview).")
    for path, data in ((table, workbench.read_table(table)), (saved, workbench.load_project(saved))):
        result = workbench.fit(data, folds=2)
        assert result.report()["notes"] == [reworded(note, "api")]
        assert all(
            "(label=…)" in text for text in (result.summary(), result._repr_html_(), data._repr_html_())
        )
        main(["fit", str(path), "--json"])
        assert json.loads(capsys.readouterr().out)["notes"][0].endswith("choose the label (--label).")
        main(["fit", str(path)])
        assert "choose the label (--label)." in capsys.readouterr().out
