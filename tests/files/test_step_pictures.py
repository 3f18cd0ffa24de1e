import io
import struct
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFile

from workbench.core.errors import WorkbenchError
from workbench.core.project.editing import opening_project
from workbench.core.project.lesson import MAX_PICTURES, MAX_TEXT
from workbench.core.project.project import Lesson, Step
from workbench.core.project.view import View
from workbench.files import lessons
from workbench.files.homework import write_students_copy
from workbench.files.projects import load_project, save_project
from workbench.files.step_pictures import MAX_PICTURE_BYTES, pixels_of, read_picture, read_picture_file


def encoded(image, kind="PNG", **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


RED = encoded(Image.new("RGB", (6, 4), "red"))


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + RED[24:29]
    return RED[:12] + header + struct.pack(">I", zlib.crc32(header)) + RED[33:]


def saved(path, **fields):
    step = Step(opening_project(), View(), **fields)
    save_project(path, replace(opening_project(), lesson=Lesson("L", (step, step))), View())
    return path


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_picture_is_turned_upright_and_keeps_no_metadata(kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Secret"
    content = encoded(Image.new("RGB", (6, 4)), kind, exif=exif, comment="Secret", icc_profile=b"Secret")
    picture = read_picture(content + b"Secret")
    assert (picture.width, picture.height, picture.media_type) == (4, 6, f"image/{kind.lower()}")
    assert b"Secret" not in picture.content and not Image.open(io.BytesIO(picture.content)).getexif()


@pytest.mark.parametrize(
    ("image", "kind", "pixel"),
    [
        (Image.new("RGBA", (2, 2)), "PNG", (255, 255, 255)),
        (Image.fromarray(np.full((2, 2), 0x8000, np.uint16)), "PNG", (128, 128, 128)),
        (Image.new("RGB", (2, 2), "blue"), "GIF", (0, 0, 255)),
        (Image.new("RGB", (2, 2), "blue"), "BMP", (0, 0, 255)),
    ],
)
def test_a_picture_keeps_its_colours_on_white(image, kind, pixel):
    assert pixels_of(read_picture(encoded(image, kind))) == bytes(pixel) * 4


def test_a_long_picture_is_reduced():
    picture = read_picture(encoded(Image.new("L", (4096, 20))))
    assert (picture.width, picture.height) == (2048, 10)


def test_a_picture_over_a_limit_is_refused_before_it_is_decoded(monkeypatch, tmp_path):
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("decoded"))
    with pytest.raises(WorkbenchError, match="50 million pixels"):
        read_picture(claiming(60_000, 60_000))
    (path := tmp_path / "large.png").write_bytes(RED + bytes(MAX_PICTURE_BYTES))
    with pytest.raises(WorkbenchError, match="20 MB"):
        read_picture_file(path)


@pytest.mark.parametrize("content", [b"", b"<svg/>", RED[:45], b"\xff\xd8\xff", b"BM"], ids=range(5))
def test_what_is_no_picture_is_refused(content):
    with pytest.raises(WorkbenchError, match="The picture cannot be used"):
        read_picture(content)


def test_a_step_comes_back_whole_and_its_picture_is_stored_once(tmp_path):
    pictures = (read_picture(RED, "Red"), read_picture(RED, "אדום"))
    path = saved(tmp_path / "a.workbench", notes="Pause.", text_alone=True, pictures=pictures)
    for step in load_project(path)[0].lesson.steps:
        assert (step.notes, step.text_alone, step.formatted, step.pictures) == (
            "Pause.",
            True,
            True,
            pictures,
        )
    with zipfile.ZipFile(path) as zipped:
        assert sum(name.startswith("pictures/") for name in zipped.namelist()) == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [(claiming(60_000, 60_000), "million pixels"), (claiming(3000, 1), "2,048"), (RED[:45], "garbled")],
    ids=["huge", "long", "cut"],
)
def test_a_stored_picture_is_checked_on_opening(tmp_path, content, reason):
    path = saved(tmp_path / "a.workbench", pictures=(replace(read_picture(RED), content=content),))
    with pytest.raises(WorkbenchError, match=f"is damaged.*a picture.*{reason}"):
        load_project(path)


def test_a_step_over_a_limit_is_not_saved(tmp_path):
    for fields in {"notes": "x" * (MAX_TEXT + 1)}, {"pictures": (read_picture(RED),) * (MAX_PICTURES + 1)}:
        with pytest.raises(WorkbenchError, match="limit"):
            saved(tmp_path / "a.workbench", **fields)


def test_the_students_copy_holds_the_pictures_but_no_notes(tmp_path):
    lesson = lessons.shipped_lesson("hyperplane")
    step = next(step for step in lesson.asking.values() if step.question.kind == "choice")
    step = replace(step, notes="Secret", task="Secret", pictures=(read_picture(RED),))
    write_students_copy(Lesson("L", (step,)), path := tmp_path / "copy.workbench")
    with zipfile.ZipFile(path) as zipped:
        assert not any(b"Secret" in zipped.read(name) for name in zipped.namelist())
    assert load_project(path)[0].lesson.steps[0].pictures == step.pictures


def test_a_released_lesson_is_not_formatted():
    lesson = load_project(Path(__file__).parent / "fixtures" / "version-1-lesson.workbench")[0].lesson
    assert lesson.steps and not any(step.formatted for step in lesson.steps)


def test_a_built_in_step_can_set_it_all(tmp_path, monkeypatch):
    (tmp_path / "red.png").write_bytes(RED)
    monkeypatch.setattr(lessons, "resource", lambda name: tmp_path)
    table = {"title": "", "text": "", "setup": [{}]}
    assert not lessons._step(table, opening_project()).formatted
    table |= {"notes": "N", "text_alone": True, "formatted": True}
    step = lessons._step(table | {"pictures": [{"file": "red.png", "description": "Red"}]}, opening_project())
    assert step.notes == "N" and step.text_alone and step.formatted
    assert step.pictures == (read_picture(RED, "Red"),)
