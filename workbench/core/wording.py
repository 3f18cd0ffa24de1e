"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def number(value: float, digits: int = 4) -> str:
    """Return a number to so many significant digits, with a real minus sign and a short exponent."""
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) < 6:
        mantissa, exponent = f"{float(f'{mantissa}e{exponent}'):.0f}", ""
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−").replace("inf", "∞")


def statistic(value: float) -> str:
    """Return four digits, but the whole of a number's whole part if that is short."""
    return number(value, max(4, len(f"{abs(value):.0f}")) if abs(value) < 1e7 else 3)


def number_among(value: float, spread: float) -> str:
    """Return a number in four digits, or in as many more as tell it from others about `spread` away."""
    ratio = abs(value) / spread if spread > 0 else 1
    return number(value, min(max(4, 2 + len(f"{min(ratio, 1e15):.0f}")), 15))


def interval_in_words(low: float, high: float) -> str:
    """Return both ends in three digits, or in as many more as tell them apart."""
    digits = next((n for n in range(3, 16) if number(low, n) != number(high, n)), 3)
    return f"{number(low, digits)} to {number(high, digits)}"


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def class_rows(amount: int, name: str) -> str:
    """Return ``12 Adelie``, or ``12 of class 0`` where the name would read as part of the number."""
    return f"{amount:,} {name}" if name[:1].isalpha() else f"{amount:,} of class {name}"


def class_called(name: str) -> str:
    """Return ``Adelie``, or ``class 0`` where the name alone would read as a number."""
    return name if name[:1].isalpha() else f"class {name}"


def listing(names: Iterable[str], most: int = 8) -> str:
    """Return names as ``a, b and c``, cut short after `most` of them."""
    items = list(names)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def subscript(value: int) -> str:
    return str(value).translate(_SUBSCRIPTS)


def superscript(value: int) -> str:
    return str(value).translate(_SUPERSCRIPTS)


def exponential(log: float, digits: int = 4) -> str:
    """Return exp(log) as `number` writes it, also where it would underflow."""
    if not math.isfinite(log) or abs(log) < 700:
        return number(math.exp(log), digits)
    power = math.floor(log / math.log(10))
    if abs(power) >= 1e9:
        return "≈ 0" if log < 0 else "≈ ∞"
    mantissa = number(10 ** (log / math.log(10) - power), digits)
    return f"1e{number(power + 1, 12)}" if mantissa == "10" else f"{mantissa}e{number(power, 12)}"


def percent(share: float | None) -> str:
    """Return a share as a percentage, or a dash if there is none. Only none and all round to 0 and 100."""
    if share is None:
        return "–"
    return "<0.1%" if 0 < share < 0.0005 else ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"
