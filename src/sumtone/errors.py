"""The error that users are meant to see."""

import importlib
from types import ModuleType


class SumtoneError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause and the remedy."""


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote inside one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".") if lines else type(error).__name__


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise SumtoneError(f'{module} is not installed; run: pip install "sumtone[{extra}]"') from error
