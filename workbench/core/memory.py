"""How much memory there is, and how much numbers take."""

import ctypes
import os
import sys
from functools import cache

_BYTES_A_NUMBER = 8


@cache
def installed_gigabytes() -> float | None:
    """Return the computer's memory, or None where the system does not say."""
    if sys.platform == "win32":
        kilobytes = ctypes.c_ulonglong()
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value * 1024 / 1e9 or None
    try:
        pages, page = os.sysconf("SC_PHYS_PAGES"), os.sysconf("SC_PAGE_SIZE")
    except (ValueError, OSError):
        return None
    return pages * page / 1e9 if min(pages, page) > 0 else None


def gigabytes(numbers: int) -> float:
    return numbers * _BYTES_A_NUMBER / 1e9
