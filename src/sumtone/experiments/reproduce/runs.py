"""Training recipes a stage at a time, so that those which begin alike share their beginnings."""

import json
import time
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from sumtone.training.recipe_files import Tables, checked_recipe, merged, recipe_tables
from sumtone.training.trainer import Reporter, train


class PausedError(Exception):
    """The time allowed has run out."""


@dataclass(frozen=True)
class Scale:
    keep: float
    test_documents: int | None = None
    model: Tables = field(default_factory=dict)
    pretraining: Tables | None = None
    stages: Tables = field(default_factory=dict)

    @classmethod
    def named(cls, name: str, paper: str) -> "Scale":
        common = tomllib.loads(Path(__file__).with_name("scales.toml").read_text("utf-8"))[name]
        own = common.pop("papers", {}).get(paper, {})
        return cls(**merged(common, own))


@dataclass
class Runs:
    folder: Path
    scale: Scale
    entailment: Path | None
    device: str
    deadline: float  # By `time.monotonic`.
    reporter: Reporter
    _trained: dict[str, Path] = field(default_factory=dict)

    def check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise PausedError

    def pretrained(self, data: Tables) -> Path | None:
        if self.scale.pretraining is None:
            return None
        model = self._model(recipe_tables("multi-reward/baseline"))
        return self._stage("pretraining", {"model": model, "data": data}, "xe", self.scale.pretraining)

    def trained(self, name: str, data: Tables, start: Path | None) -> Path:
        """A bundled recipe's model, at this scale, from `start` if there is one."""
        tables = recipe_tables(name)
        model = self._model(tables)
        for stage, settings in tables["stages"].items():
            settings = merged(settings, self.scale.stages.get(stage, {}))
            if self.entailment and "rewards" in settings:
                own = {"name": "entail", "model": str(self.entailment)}
                settings["rewards"] = [own if each == "entail" else each for each in settings["rewards"]]
            origin = model if start is None else {"start": str(start), "control": model["control"]}
            start = self._stage(f"{name}.{stage}", {"model": origin, "data": data}, stage, settings)
        assert start
        return start

    def _model(self, tables: Tables) -> Tables:
        return merged(tables["model"], self.scale.model)

    def _stage(self, run: str, tables: Tables, stage: str, settings: Tables) -> Path:
        tables = tables | {"stages": {stage: settings}}
        folder = self._trained.setdefault(json.dumps(tables, sort_keys=True), self.folder / run)
        if not (folder / "stages" / stage / "manifest.json").exists():
            self.check_time()
            self.reporter.note(f"Training {run}")
            minutes = (self.deadline - time.monotonic()) / 60
            recipe = checked_recipe(tables, run)
            if not train(recipe, folder, device=self.device, minutes=minutes, reporter=self.reporter):
                raise PausedError
        return folder / "stages" / stage
