"""The errors that a command reports without a traceback, and checks that raise the user's kind."""

from collections.abc import Collection
from numbers import Integral


class InputError(ValueError):
    """Bad input. The message is one sentence with the cause and the remedy, shown without a traceback."""


class ModelFailed(InputError):
    """A model raised an exception while it was fitted, or asked for probabilities."""


class BuildFailed(RuntimeError):
    """A chapter, Jupyter Book or the printing browser stopped, or gave a warning."""


def require_known(kind: str, name: object, valid: Collection[str]) -> str:
    """Return `name` if it is one of `valid`; otherwise say which names are."""
    if not isinstance(name, str) or name not in valid:
        raise InputError(f"There is no {kind} {name!r}; choose from: {', '.join(valid) or '(none)'}.")
    return name


def require_whole(name: str, value: object, *, minimum: int) -> int:
    """Return `value` if it is a whole number of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)
