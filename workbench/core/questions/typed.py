"""A number as a learner types it."""

import math
import re
import unicodedata

_SIGNS = str.maketrans({"−": "-", "–": "-", "⁄": "/", "÷": "/", ",": ".", "٫": "."})
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:/\s*({_DECIMAL})|(%))?")


def typed_number(text: str) -> float | None:
    """Return the value of a text such as 0.25, 0,25, −1/3, ½, 2e-3 or 25%, or None if it is no number.

    A comma is always a decimal sign.
    """
    # Normalising would turn 10² into 102, and 1½ into 11/2.
    if any(unicodedata.category(sign) == "No" for sign in text) and any(map(str.isdecimal, text)):
        return None
    if not (found := _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).translate(_SIGNS).strip())):
        return None
    over, under = float(found[1]), 100.0 if found[3] else float(found[2] or 1)
    return over / under if under and math.isfinite(over / under) else None
