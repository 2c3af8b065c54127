"""Where the project's files are, in a checkout or in an installed wheel."""

from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_WHEEL_COPY = _PACKAGE / "_project"


def project_path(*parts: str) -> Path:
    """A chapter, data file or committed result. Treat it as read-only."""
    root = _WHEEL_COPY if _WHEEL_COPY.is_dir() else _PACKAGE.parents[1]
    return root.joinpath(*parts)


def cache_path(*parts: str) -> Path:
    """A place in the user's cache folder."""
    return platformdirs.user_cache_path("trueprob").joinpath(*parts)


def output_path(*parts: str) -> Path:
    """The default place for what a command builds: outputs/ in the checkout, else in the current folder."""
    root = Path.cwd() if _WHEEL_COPY.is_dir() else project_path()
    return root.joinpath("outputs", *parts)
