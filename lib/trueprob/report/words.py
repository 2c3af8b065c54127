"""Numbers and lists as they appear in a page's provenance, its tables and the audit's report."""

import math
from collections.abc import Iterable

BLANK = "–"


def number(value: float, digits: int = 0) -> str:
    """With thousands separators, a true minus sign, and no sign on a rounded zero."""
    return BLANK if math.isnan(value) else f"{value:z,.{digits}f}".replace("-", "−")


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(count: int, noun: str) -> str:
    """`1 replicate`, `1,000 replicates`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
