"""A student's id: as it is stored once typed, and as it is compared."""

import re
import unicodedata

from workbench.core.questions.homework import plain_id

# Unicode files these fillers and selectors under letters and marks, though they show nothing.
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def tidy_id(typed: str) -> str:
    """Return an id without its invisible characters, and with the digits of any script as 0 to 9."""
    signs = _UNSEEN.sub("", " ".join(typed.split()))
    seen = (sign for sign in signs if unicodedata.category(sign) not in ("Cc", "Cf"))
    return " ".join("".join(str(unicodedata.decimal(sign, sign)) for sign in seen).split())


def student_key(student: str) -> str:
    """Return a key that is the same for two ids exactly when they name the same student."""
    return plain_id(tidy_id(student))
