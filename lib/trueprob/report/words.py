"""Numbers and lists as they appear in sentences and table cells."""

import math
from collections.abc import Iterable

BLANK = "–"


def number(value: float, digits: int = 0) -> str:
    """With thousands separators, a true minus sign, and no sign on a rounded zero."""
    return BLANK if math.isnan(value) else f"{value:z,.{digits}f}".replace("-", "−")


def with_error(value: float, error: float, digits: int = 1) -> str:
    """`12.3 (0.4)`: a figure and its standard error."""
    text = number(value, digits)
    return text if math.isnan(error) else f"{text}\N{NO-BREAK SPACE}({number(error, digits)})"


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(count: int, noun: str) -> str:
    """`1 replicate`, `1,000 replicates`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
