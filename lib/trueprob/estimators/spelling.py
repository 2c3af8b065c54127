"""Levels that come back in another type, as 1 and "1" do on the way through a file."""

from collections import defaultdict
from decimal import Decimal
from numbers import Number
from typing import Any


def match_across_types(
    name: str, levels: tuple[Any, ...], values: list[Any], codes: list[float]
) -> list[float]:
    """`codes`, with each negative one replaced by the position of a level of another type that is spelled alike.

    A column that has changed type and matches no level at all is an error.
    """
    spelled = defaultdict(list)
    for position, level in enumerate(levels):
        spelled[_spelling(level)].append(position)
    matched = []
    for value, code in zip(values, codes, strict=True):
        alike = [at for at in spelled[_spelling(value)] if code < 0 and _kind(levels[at]) is not _kind(value)]
        if len(alike) > 1:
            raise ValueError(f"Column {name!r} has changed type, and {value!r} fits several of its levels.")
        matched.append(alike[0] if alike else code)
    if levels and max(matched) < 0 and set(map(_kind, levels)).isdisjoint(map(_kind, values)):
        raise ValueError(
            f"Column {name!r} had levels like {levels[0]!r} in training, but now holds {values[0]!r}."
        )
    return matched


def _kind(value: Any) -> type:
    return next(kind for kind in (str, Number, object) if isinstance(value, kind))


def _spelling(value: Any) -> str:
    """What stays the same when a value is written as text and read again."""
    text = str(value).strip().removesuffix(" 00:00:00")
    try:
        return str(Decimal(text).normalize())
    except ArithmeticError:
        return text.casefold()
