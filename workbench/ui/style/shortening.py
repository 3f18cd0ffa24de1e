"""Shortening a name to its room by leaving out whole words."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal

from PySide6.QtGui import QFontMetrics, QFontMetricsF

Kept = Literal["start", "ends", "end"]

# A dot or a hyphen in a number parts nothing.
_GAP = re.compile(r"[\s_·,;:/]*[\s_][\s_·,;:/]*|(?<=[^\W\d])[./-]+(?=\w)|(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])")
_MOST_WORDS = 24  # Kept at either end.
_MOST_LETTERS = 24  # Of a name that whole words cannot tell from another.
_MOST_REMEMBERED = 4096
_remembered: dict[object, str] = {}


class ShortName(str):
    """A shortened text that remembers its whole, for a tooltip."""

    whole = ""


def standing_for(short: str, whole: str) -> str:
    """Return the short text, which remembers the whole if the two differ."""
    if short == whole:
        return whole
    name = ShortName(short)
    name.whole = whole
    return name


def whole_of(text: str) -> str:
    """Return what a text was shortened from, or nothing if it is whole."""
    return text.whole if isinstance(text, ShortName) else ""


def shortened(
    metrics: QFontMetrics | QFontMetricsF,
    text: str,
    room: float,
    kept: Kept = "ends",
    among: Iterable[str] = (),
) -> str:
    """Return the text on one line of `room` pixels, in a form that fits none of the other names `among`.

    A word is cut only if it is too long by itself, or if no whole words tell the name from the others.
    """
    text = " ".join(text.split())
    if (width := metrics.horizontalAdvance(text)) <= room:
        return text
    others = tuple(among)
    key = text, int(room), kept, others, width, metrics.height()  # The last two stand for the font.
    if key not in _remembered:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        short = _fitted(text, lambda one: metrics.horizontalAdvance(one) <= int(room), kept, others)
        _remembered[key] = standing_for(short, text)
    return _remembered[key]


def first_fitting(metrics: QFontMetrics | QFontMetricsF, forms: Sequence[str], room: float) -> str:
    """Return the first of a text's forms that fits, or else the last."""
    return next((one for one in forms if metrics.horizontalAdvance(one) < room), forms[-1])


@lru_cache(_MOST_REMEMBERED)
def in_letters(text: str, most: int, kept: Kept = "ends", among: tuple[str, ...] = ()) -> str:
    """Return the text shortened in the same way to a number of letters."""
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    return standing_for(_fitted(text, lambda one: len(one) <= most, kept, among), text)


def on_two_lines(text: str, letters: int) -> tuple[str, str]:
    """Return the whole words that fit in so many letters, or else the first word, and then the rest."""
    ends = [gap.end() for gap in _GAP.finditer(text) if gap.start()]
    if len(text) <= letters or not ends:
        return text, ""
    end = max((one for one in ends if len(text[:one].rstrip()) <= letters), default=ends[0])
    return text[:end].rstrip(), text[end:]


def _fitted(text: str, fits: Callable[[str], bool], kept: Kept, among: tuple[str, ...]) -> str:
    others = [other for name in among if (other := " ".join(name.split())) != text]

    def is_distinct(parts: tuple[str, ...]) -> bool:
        head, *inner, tail = parts
        return not any(
            other.startswith(head) and other.endswith(tail) and "".join(inner) in other for other in others
        )

    gaps = [gap.span() for gap in _GAP.finditer(text) if gap.start() and gap.end() < len(text)]
    heads = ["", *(text[:start] for start, _ in gaps[:_MOST_WORDS])]
    tails = ["", *(text[end:] for _, end in gaps[::-1][:_MOST_WORDS])]
    usual = next((one for one in _by_words(heads, tails, len(gaps), kept) if fits("…".join(one))), None)
    if usual and is_distinct(usual):
        return "…".join(usual)
    forms: Iterable[tuple[str, ...]] = _by_letters(text, kept)
    if others:
        pairs = [(h, t) for i, h in enumerate(heads) for t in tails[: len(gaps) + 1 - i] if h or t]
        pairs.sort(key=lambda pair: -len("".join(pair)))
        inner = [("", word, "") for word in _GAP.split(text)[1:-1]]
        led: list[tuple[str, ...]] = []
        if kept != "end" and gaps and text.startswith(f"{heads[1]} "):
            # The first word of "mean bill_length_mm" says what the numbers are, so it goes last.
            led = [*(pair for pair in pairs if pair[0]), *((heads[1], word, "") for _, word, _ in inner[1:])]
        forms = chain(() if usual else forms, led, pairs, inner, _any_letters(text))
        if found := next((one for one in forms if fits("…".join(one)) and is_distinct(one)), None):
            return "…".join(found)
    return "…".join(usual or next((one for one in _by_letters(text, kept) if fits("…".join(one))), ()))


def _by_words(heads: list[str], tails: list[str], most: int, kept: Kept) -> Iterator[tuple[str, str]]:
    """Yield a start and an end with ever fewer words."""
    for words in range(min(most, _MOST_WORDS), 0, -1):
        last = {"start": 0, "ends": words // 2, "end": words}[kept]
        yield heads[words - last], tails[last]


def _any_letters(text: str) -> Iterator[tuple[str, str]]:
    """Yield every start with every end, the longest and the most even first."""
    for letters in range(min(len(text) - 1, _MOST_LETTERS), 0, -1):
        for last in sorted(range(letters + 1), key=lambda last: abs(2 * last - letters)):
            yield text[: letters - last], text[len(text) - last :]


def _by_letters(text: str, kept: Kept) -> Iterator[tuple[str, str]]:
    for letters in range(min(len(text) - 1, 200), -1, -1):
        last = {"start": 0, "ends": letters // 2, "end": letters}[kept]
        yield text[: letters - last], text[len(text) - last :]
