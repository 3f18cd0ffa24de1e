"""Keeps a spreadsheet from reading a name as a number, a date or a formula."""

import re
import unicodedata

# What would be turned into another number or a date: 007, 1e5, 3-4, (5), or twelve digits.
_NUMERIC = re.compile(r"(?![1-9][0-9]{0,10}$)[-+.($€£¥ ]*[0-9][-+0-9.,:/%eE)$€£¥ ]*")
_AFTER_A_SEMICOLON = re.compile(r';(?=[\s"]*[-+=@])')
# A spreadsheet reads dates in its own language. These are without accents.
_MONTHS = (
    "january february march april may june july august september october november december "
    "januar februar marz mrz mai juni juli oktober dezember janvier fevrier mars avril juin juillet aout "
    "septembre octobre novembre decembre enero febrero marzo abril mayo junio julio agosto septiembre "
    "octubre noviembre diciembre gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre "
    "janeiro fevereiro marco maio junho julho setembro outubro novembro dezembro januari februari maart "
    "mrt mei augustus maj marts augusti desember"
)
_OF_A_TIME = ("am", "pm")
_OTHER_DATES = re.compile(r"[0-9:. ]+ [ap]|[0-9-]+t[0-9]+:[0-9:.]+z?|[0-9年月日]*[0-9][年月日][0-9年月日]*")


def one_line(text: str) -> str:
    """Return the text in a form that stays in one cell.

    An Excel that splits at semicolons ignores quotes, so a cell can start there or on a new line.
    """
    return _AFTER_A_SEMICOLON.sub(";'", " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()))


def name_cell(name: str) -> str:
    """Return a name, with an apostrophe first if a spreadsheet would change it, like 007, MAR1 or true."""
    line = one_line(name)
    parts = unicodedata.normalize("NFKD", line).casefold()
    plain = "".join(sign for sign in parts if not unicodedata.combining(sign))
    return f"'{line}" if _NUMERIC.fullmatch(plain) or _is_date(plain) or plain in ("true", "false") else line


def _is_date(plain: str) -> bool:
    words = re.findall(r"[^-0-9.,:/ ]+", plain)
    is_named = all(word in _OF_A_TIME or (len(word) > 2 and f" {word}" in f" {_MONTHS}") for word in words)
    return bool((words and is_named and re.search("[0-9]", plain)) or _OTHER_DATES.fullmatch(plain))
