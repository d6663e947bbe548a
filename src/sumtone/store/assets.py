"""Where the files that ship inside the package are."""

from pathlib import Path

ASSETS = Path(__file__).parent.parent / "assets"
RECIPES = Path(__file__).parent.parent / "recipes"
DEFAULT_MODEL = ASSETS / "model"
RESTYLER = ASSETS / "restyler"
