"""The one training loop: a recipe's stages, in order, each from the best checkpoint of the one before."""

import math
import shutil
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Trainable
from sumtone.store.atomic import atomic_file
from sumtone.store.manifest import LEXICON
from sumtone.training import run_folder, setup
from sumtone.training.checkpoint import CHECKPOINT, Checkpoint, Position, optimizer_groups, restore_optimizer
from sumtone.training.corpus import Batches, load_corpus, seeded_subset
from sumtone.training.objective import Objective, Weights, copy_weights, set_weights
from sumtone.training.recipe import Recipe, Stage
from sumtone.training.rewards import build_reward
from sumtone.training.validation import merit, objection, validate


@dataclass(frozen=True)
class Reporter:
    note: Callable[[str], None] = lambda message: None
    progress: Callable[[str, float, float], None] = lambda label, done, total: None


def train(
    recipe: Recipe,
    out: Path,
    *,
    device: str = "auto",
    minutes: float | None = None,
    reporter: Reporter | None = None,
) -> bool:
    """Start or resume a run. Returns False if it paused because `minutes` ran out."""
    deadline = time.monotonic() + 60 * (math.inf if minutes is None else minutes)
    chosen = setup.choose_device(device)
    with run_folder.claim(out):
        return _Run(recipe, out, chosen, reporter or Reporter()).finish_by(deadline)


def share_done(stage: Stage, position: Position, steps_an_epoch: int) -> float:
    """How much of a stage's budget is spent; of steps, epochs and minutes, the first to run out counts."""
    steps = min(
        stage.steps or math.inf, math.ceil(stage.epochs * steps_an_epoch) if stage.epochs else math.inf
    )
    return min(1.0, max(position.step / steps, position.seconds / (60 * (stage.minutes or math.inf))))


def learning_rate(stage: Stage, step: int, done: float) -> float:
    warmth = min(1.0, (step + 1) / (stage.warmup_steps + 1))
    return stage.learning_rate * warmth * (1 - done if stage.schedule == "linear" else 1)


class _Run:
    def __init__(self, recipe: Recipe, out: Path, device: torch.device, reporter: Reporter) -> None:
        self.recipe, self.out, self.reporter = recipe, out, reporter
        self.own_lexicon = setup.own_lexicon(recipe)
        self.oracle = setup.oracle(recipe)
        self.corpus = load_corpus(recipe.data, recipe.style, self.oracle)
        self.settings = run_folder.settings_of(recipe, self.corpus)
        checkpoint = Checkpoint.read(out) if (out / CHECKPOINT).exists() else None
        if checkpoint:
            run_folder.check_resumable(out, checkpoint, self.settings)
        self.rewards = {
            name: [build_reward(reward, self.oracle, recipe.style.classes) for reward in stage.rewards]
            for name, stage in recipe.stages.items()
        }
        dtype = setup.choose_dtype(recipe.precision, device)
        self.model: Trainable = setup.starting_model(recipe, self.corpus, self.settings).to(device, dtype)
        reporter.note(
            f"{len(self.corpus.train)} training and {len(self.corpus.validation)} validation documents "
            f"({self.corpus.skipped} empty rows skipped); {device}, {str(dtype).removeprefix('torch.')}"
        )
        self.position = checkpoint.position if checkpoint else Position()
        self.groups: dict[str, Weights] = checkpoint.groups if checkpoint else {}
        if checkpoint:
            set_weights(self.model, self.groups["current"])
            run_folder.rewind_logs(out, checkpoint)
            reporter.note(f"resuming after step {self.position.earlier_steps + self.position.step}")
        else:
            self._checkpoint()

    def finish_by(self, deadline: float) -> bool:
        for name in list(self.recipe.stages)[self.position.stage :]:
            if not self._run_stage(name, deadline):
                return False
            set_weights(self.model, self.groups["best"])
            self._save(self.out / "stages" / name)
            self._save(self.out)
            self.position = Position(
                self.position.stage + 1, self.position.earlier_steps + self.position.step
            )
            self.groups = {}
            self._checkpoint()
        return True

    def _run_stage(self, name: str, deadline: float) -> bool:
        recipe, stage, position = self.recipe, self.recipe.stages[name], self.position
        documents = seeded_subset(self.corpus.train, stage.subset, recipe.seed)
        batches = Batches(documents, stage.batch_size, (recipe.seed, position.stage))
        weights = self.model.weights()
        optimizer = torch.optim.AdamW(weights.values(), weight_decay=stage.weight_decay)
        restore_optimizer(optimizer, weights, self.groups)
        if position.validated_step is None:
            self.groups = {"start": copy_weights(self.model)} if stage.kl else {}
            self._validate(name)
            self._checkpoint()
        objective = Objective(self.model, stage, self.rewards[name], self.groups.get("start", {}))

        while (done := share_done(stage, position, batches.per_epoch)) < 1:
            self.reporter.progress(name, 1000 * done, 1000)
            began = time.monotonic()
            if began >= deadline:
                self._checkpoint(optimizer)
                return False
            # Seeding every step makes a resumed run exact without storing any generator's state.
            seed = np.random.SeedSequence((recipe.seed, position.stage, position.step))
            torch.manual_seed(int(seed.generate_state(1)[0]))
            rate = optimizer.param_groups[0]["lr"] = learning_rate(stage, position.step, done)

            loss, record = objective.loss(batches.at(position.step), position.step)
            optimizer.zero_grad()
            loss.backward()
            norm = torch.nn.utils.clip_grad_norm_(weights.values(), stage.max_grad_norm)
            if not (loss.isfinite() and norm.isfinite()):
                raise SumtoneError(
                    f"stage {name} diverged at step {position.step + 1}; {self.out} still holds the best "
                    "model so far: train into another folder with a lower learning_rate"
                )
            optimizer.step()

            position.step += 1
            position.seconds += time.monotonic() - began
            record |= {"loss": loss.item(), "grad_norm": norm.item(), "learning_rate": rate}
            self._log(
                run_folder.METRICS, name, {"event": "step", "seconds": round(position.seconds, 2)} | record
            )
            if position.step % stage.validate_every == 0:
                self._validate(name)
            if position.step % stage.checkpoint_every == 0 or position.validated_step == position.step:
                self._checkpoint(optimizer)

        self.reporter.progress(name, 1000, 1000)
        if position.validated_step != position.step:
            self._validate(name)
        return True

    def _validate(self, name: str) -> None:
        """Measure the model, and keep it if it is the stage's best and its content holds."""
        stage, position = self.recipe.stages[name], self.position
        documents = seeded_subset(self.corpus.validation, stage.validation_documents, self.recipe.seed)
        result = validate(self.model, documents, self.rewards[name], self.oracle)
        position.validated_step = position.step
        position.start_metrics = position.start_metrics or dict(result.metrics)
        refusal = objection(result.metrics, position.start_metrics, stage)
        score = merit(result.metrics, stage)
        best = position.best_merit is None or (refusal is None and score > position.best_merit)
        if best:
            position.best_merit = score
            self.groups["best"] = copy_weights(self.model)
            self._save(self.out)

        self._log(
            run_folder.METRICS,
            name,
            {"event": "validation", "best": best, "refused": refusal, **result.metrics},
        )
        for sample in result.samples:
            self._log(run_folder.SAMPLES, name, sample)
        run_folder.draw_curves(self.out)
        verdict = "best so far" if best else f"refused, {refusal}" if refusal else "not the best"
        shown = [key for key in result.metrics if key.startswith(("nll", "rouge1/", "reward/"))]
        figures = ", ".join(f"{key} {result.metrics[key]:.4g}" for key in shown)
        self.reporter.note(f"{name} step {position.step}: {figures} ({verdict})")
        for style, summary in {sample["style"]: sample["summary"] for sample in result.samples}.items():
            self.reporter.note(f"  {style}: {summary}")

    def _log(self, file: str, stage: str, record: Mapping[str, object]) -> None:
        step = self.position.earlier_steps + self.position.step
        run_folder.log(self.out / file, {"step": step, "stage": stage, **record})

    def _save(self, folder: Path) -> None:
        if self.own_lexicon:
            with atomic_file(folder / LEXICON) as scratch:
                shutil.copyfile(self.own_lexicon, scratch)
        self.model.save(folder)

    def _checkpoint(self, optimizer: torch.optim.AdamW | None = None) -> None:
        weights = self.model.weights()
        groups = (
            self.groups | {"current": weights} | (optimizer_groups(optimizer, weights) if optimizer else {})
        )
        Checkpoint(self.position, self.settings, run_folder.log_sizes(self.out), groups).write(self.out)
