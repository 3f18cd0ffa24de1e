"""The shipped font."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import QApplication, QMenu, QWidget
from ziafont.font import Font

from workbench.files.shipped import resource
from workbench.ui.self_test.checks import CHECKS
from workbench.ui.style.font import FAMILY, missing_glyphs

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.sampled("DejaVuSans.ttf")
@pytest.mark.parametrize("name", ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"])
def test_the_font_has_every_character_of_the_source_the_lessons_and_the_manual(name):
    patterns = ("workbench/**/*.py", "resources/lessons/*", "resources/data/*", "docs/*.md")
    used = {own for pattern in patterns for path in ROOT.glob(pattern) for own in path.read_text("utf-8")}
    font = Font(resource(f"fonts/{name}"))
    # From U+3000 on are the wide signs that the table reader only recognises.
    assert "∇" in used and not [own for own in used if " " < own < "\u3000" and not font.glyphindex(own)]


def test_every_widget_has_it_after_a_change_of_colours(user):
    widgets = user.menu("theme:dark").window.findChildren(QWidget)
    assert any(isinstance(widget, QMenu) for widget in widgets)
    fonts = [QApplication.font("QTipLabel"), *(widget.font() for widget in widgets)]
    assert {QFontInfo(font).family() for font in fonts} == {FAMILY}


def test_the_self_test_fails_on_a_missing_glyph(user, tmp_path, monkeypatch):
    assert missing_glyphs(QFont(FAMILY), "x₁ 猫\n") == "猫"
    CHECKS["glyphs"](user, tmp_path)
    monkeypatch.setattr("workbench.ui.self_test.checks._SYMBOLS", "∇猫")
    with pytest.raises(AssertionError, match="glyphs for 猫"):
        CHECKS["glyphs"](user, tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Only fontconfig can be told to find no fonts")
def test_an_export_needs_none_of_the_fonts_of_the_system(tmp_path):
    (none := tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    command = [sys.executable, "-m", "workbench", "export", resource("data/iris.csv"), tmp_path / "iris.pdf"]
    subprocess.run(command, env={**os.environ, "FONTCONFIG_FILE": str(none)}, check=True, capture_output=True)
    assert b"DejaVuSans" in (tmp_path / "iris.pdf").read_bytes()
