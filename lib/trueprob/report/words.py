"""Numbers and lists as they appear in a page's provenance, its tables and the audit's report."""

import math
import re
from collections.abc import Iterable

BLANK = "–"


def signed(value: float, form: str) -> str:
    """In this format, with a true minus sign, and none on a rounded zero."""
    text = format(value, form)
    return text.replace("-", "−" if re.search("[1-9]|inf", text) else "")


def number(value: float, digits: int = 0) -> str:
    return BLANK if math.isnan(value) else signed(value, f",.{digits}f")


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def counted(count: int, noun: str) -> str:
    """`1 replicate`, `1,000 replicates`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
