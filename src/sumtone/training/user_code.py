"""Importing a function that a recipe names. Nothing that a saved model names comes here."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sumtone.errors import SumtoneError, first_line


def import_function(name: str, role: str, arguments: str) -> Callable[..., Any]:
    """`name` is `module:function`. Errors call it by its `role`, and say what `arguments` it should take."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # A console script does not look in the working directory.
    try:
        function: Callable[..., Any] = getattr(importlib.import_module(module), attribute)
    except Exception as error:  # Importing runs the user's code.
        raise SumtoneError(
            f"cannot import {role} {name} ({first_line(error)}); its module must be installed or in the "
            "working directory"
        ) from error
    if not callable(function):
        raise SumtoneError(f"{role} {name} is not a function; name one that takes {arguments}")
    return function
