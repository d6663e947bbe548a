"""A run's folder: who may write to it, what it logs, and whether a recipe may resume it."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sumtone.errors import SumtoneError
from sumtone.evaluation.curves import curves_page
from sumtone.store.atomic import atomic_file
from sumtone.text.tables import read_rows
from sumtone.training.checkpoint import CHECKPOINT, Checkpoint
from sumtone.training.corpus import Corpus
from sumtone.training.recipe import Recipe

METRICS = "metrics.jsonl"
SAMPLES = "samples.jsonl"
_LOCK = ".lock"
# These say when an unfinished stage ends or is saved, so a resumed run may change them.
_ADJUSTABLE = ("steps", "epochs", "minutes", "validate_every", "checkpoint_every")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold a folder that is new, empty or an earlier run's, against a second trainer."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
        if visible and not (folder / CHECKPOINT).exists():
            raise SumtoneError(f"{folder} has files but no checkpoint; give --out a new or empty folder")
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout as error:
        raise SumtoneError(
            f"another run is training in {folder}; wait for it, or choose another --out"
        ) from error
    except OSError as error:
        raise SumtoneError(f"cannot use {folder} ({error.strerror}); choose another --out") from error
    with lock:
        yield


def log(path: Path, record: Mapping[str, Any]) -> None:
    # JSON has no NaN, which the validation of a diverged model can give.
    fields = json.loads(json.dumps(record), parse_constant=lambda _: None)
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(fields) + "\n")


def draw_curves(folder: Path) -> None:
    records = [row.fields for row in read_rows(folder / METRICS)]
    with atomic_file(folder / "curves.html") as scratch:
        scratch.write_text(curves_page(records, folder.resolve().name), encoding="utf-8")


def log_sizes(folder: Path) -> dict[str, int]:
    return {
        name: (folder / name).stat().st_size if (folder / name).exists() else 0 for name in (METRICS, SAMPLES)
    }


def _rewind_logs(folder: Path, checkpoint: Checkpoint) -> None:
    """Drop what was logged after the checkpoint, since those steps will run again."""
    for name, size in log_sizes(folder).items():
        if size > checkpoint.log_sizes[name]:
            with (folder / name).open("rb+") as file:
                file.truncate(checkpoint.log_sizes[name])


def settings_of(recipe: Recipe, corpus: Corpus) -> dict[str, Any]:
    """The recipe as a model records it: the data by its checksum, and files by name, wherever they lie."""

    def portable(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: portable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [portable(item) for item in value]
        return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value

    settings: dict[str, Any] = portable(recipe.model_dump(mode="json", exclude_defaults=True))
    if recipe.model.start and "control" in recipe.model.model_fields_set:
        settings["model"]["control"] = recipe.model.control  # Here even the default is a change.
    settings["data"] = {"train_documents": len(corpus.train), "sha256": corpus.digest()}
    return settings


def resumed(folder: Path, settings: dict[str, Any]) -> Checkpoint | None:
    """The checkpoint to go on from, if there is one."""
    if not (folder / CHECKPOINT).exists():
        return None
    checkpoint = Checkpoint.read(folder)
    _check_resumable(folder, checkpoint, settings)
    _rewind_logs(folder, checkpoint)
    return checkpoint


def _check_resumable(folder: Path, checkpoint: Checkpoint, settings: dict[str, Any]) -> None:
    """Refuse a recipe that differs in what has already run. Stages yet to begin are free to change."""
    position = checkpoint.position

    def settled(recipe: dict[str, Any]) -> dict[str, Any]:
        stages = list(recipe["stages"].items())[: position.stage + (position.validated_step is not None)]
        flat = {key: value for key, value in recipe.items() if not isinstance(value, dict)}
        for table in ("model", "style"):
            flat |= {f"{table}.{key}": value for key, value in recipe.get(table, {}).items()}
        for index, (name, stage) in enumerate(stages):
            free = _ADJUSTABLE if index == position.stage else ()
            flat |= {f"stages.{name}.{key}": value for key, value in stage.items() if key not in free}
        return flat | {"the data": recipe["data"], "the stages": [name for name, _ in stages]}

    before, now = settled(checkpoint.settings), settled(settings)
    if changed := sorted(key for key in before.keys() | now.keys() if before.get(key) != now.get(key)):
        raise SumtoneError(
            f"{folder} holds a run that differs in {', '.join(changed)}; "
            "undo the change, or choose another --out"
        )
