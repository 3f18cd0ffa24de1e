"""Refuses a keyword of the API that does not exist, and suggests the one that was meant."""

from collections.abc import Collection, Iterable

from workbench.core.wording import listing


def suggestion(word: str, known: Collection[str]) -> str:
    """Return a sentence with the known word that is most like this one, or "" if none is near."""
    from difflib import get_close_matches

    plain = word.lower()
    near = get_close_matches(plain, known, 1, 0.66) or [one for one in known if plain in one.split("_")]
    return f" Did you mean {near[0]!r}?" if near else ""


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            every = f" The keywords are {listing(known, len(known))}." if known else ""
            raise TypeError(f"There is no keyword {name!r}.{suggestion(name, known) or every}")
