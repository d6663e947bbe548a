"""Reading recipes: TOML files that may extend each other, checked in full before any work starts."""

import difflib
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from sumtone.errors import SumtoneError
from sumtone.store.assets import RECIPES
from sumtone.store.formats import Format
from sumtone.text.files import read_text
from sumtone.training.recipe import Data, EntailReward, FormalityReward, Model, Recipe, Stage, Style

RECIPE_FORMAT = Format("sumtone-recipe", 1)

Tables = dict[str, Any]


def bundled_recipes() -> list[str]:
    return sorted(path.relative_to(RECIPES).with_suffix("").as_posix() for path in RECIPES.rglob("*.toml"))


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """Read a bundled recipe or a TOML file, and apply `key=value` overrides."""
    tables = recipe_tables(name)
    for override in overrides:
        _override(tables, override)
    _check_version(tables, Path(name))
    return checked_recipe(tables, name)


def recipe_tables(name: str, extended_by: Sequence[Path] = ()) -> Tables:
    """A recipe's keys, over those of the recipe that it extends."""
    folder = extended_by[-1].parent if extended_by else Path()
    path = RECIPES / f"{name}.toml" if name in bundled_recipes() else folder / name
    if not path.is_file():
        raise SumtoneError(f"no recipe {name}; give a TOML file or one of: {', '.join(bundled_recipes())}")
    if any(map(path.samefile, extended_by)):
        raise SumtoneError(f"recipe {name} extends itself; remove extends from {extended_by[-1]}")
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise SumtoneError(f"{name} is not valid TOML: {error}") from error
    _check_version(tables, path)
    _anchor_paths(tables, path.parent)
    parent = tables.pop("extends", None)
    return tables if parent is None else merged(recipe_tables(str(parent), [*extended_by, path]), tables)


def _check_version(tables: Tables, path: Path) -> None:
    RECIPE_FORMAT.check({"format_version": 1} | tables | {"format": RECIPE_FORMAT.name}, path)


def merged(under: Tables, over: Tables) -> Tables:
    """Tables merge key by key; any other value replaces."""
    both = (key for key in over if isinstance(over[key], dict) and isinstance(under.get(key), dict))
    return under | over | {key: merged(under[key], over[key]) for key in both}


def checked_recipe(tables: Tables, name: str) -> Recipe:
    try:
        return Recipe.model_validate({"data": {}} | tables)  # So that an error names the keys to set.
    except ValidationError as error:
        raise SumtoneError(f"recipe {name}: " + "; ".join(map(_describe, error.errors()))) from error


def _anchor_paths(table: Any, folder: Path) -> None:
    """Make paths relative to the recipe's folder. A name that is not there may be a hub model, and stays."""
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, dict | list):
            _anchor_paths(value, folder)
        elif key in ("train", "validation", "lexicon", "start", "base", "model") and isinstance(value, str):
            path = folder / Path(value).expanduser()
            if path.exists() or key not in ("base", "model"):
                table[key] = str(path)


def _override(tables: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals:
        raise SumtoneError(f"--set {override} has no value; write key=value, as in stages.rl.steps=100")
    *parents, last = key.strip().split(".")
    for parent in parents:
        tables = tables.setdefault(parent, {})
        if not isinstance(tables, dict):
            raise SumtoneError(f"--set {key}: {parent} is not a table; set {parent} as a whole")
    try:
        tables[last] = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        tables[last] = text  # The shell has removed a string's quotes.


def _describe(problem: Any) -> str:
    parts = [str(part) for part in problem["loc"] if not str(part).startswith(("<", "["))]
    key = ".".join(parts)
    if problem["type"] == "extra_forbidden":
        tables = (Recipe, Model, Data, Style, Stage, FormalityReward, EntailReward)
        known = {name for table in tables for name in table.model_fields} - {parts[-1]}
        close = difflib.get_close_matches(parts[-1], known, n=1, cutoff=0.75)
        return f"unknown key {key}" + (f" (did you mean {close[0]}?)" if close else "")
    if problem["type"] == "missing":
        return f"{key} is missing (add it, or pass --set {key}=...)"
    message = str(problem["msg"]).removeprefix("Value error, ")
    given = "" if isinstance(problem["input"], dict) else f", not {problem['input']!r}"
    return f"{key}: {message}{given}" if key else message
