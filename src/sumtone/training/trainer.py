"""The one training loop: a recipe's stages, in order, each from the best checkpoint of the one before."""

import math
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
import torch

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Trainable
from sumtone.store.atomic import atomic_file
from sumtone.training import run_folder, setup
from sumtone.training.checkpoint import Checkpoint, Position, optimizer_groups, restore_optimizer
from sumtone.training.corpus import Batches, Example, load_corpus, seeded_subset
from sumtone.training.objective import Objective, Weights, copy_weights, set_weights
from sumtone.training.recipe import Recipe, Stage
from sumtone.training.rewards import build_reward
from sumtone.training.team import Team
from sumtone.training.validation import decode, merit, objection, validate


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
    team = Team(setup.choose_device(device))
    with ExitStack() as held:
        team.by_leader(lambda: held.enter_context(run_folder.claim(out)))
        return _Run(recipe, out, team, reporter if reporter and team.leads else Reporter()).finish_by(
            deadline
        )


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
    def __init__(self, recipe: Recipe, out: Path, team: Team, reporter: Reporter) -> None:
        self.recipe, self.out, self.team, self.reporter = recipe, out, team, reporter
        self.companions = setup.companions(recipe)
        self.oracle = setup.oracle(recipe)
        self.corpus = load_corpus(recipe.data, recipe.style, self.oracle)
        self.settings = run_folder.settings_of(recipe, self.corpus)
        if any(settings != self.settings for settings in team.gathered([self.settings])):
            raise SumtoneError("the processes differ in their recipe or data; give every machine the same")
        checkpoint = team.by_leader(lambda: run_folder.resumed(out, self.settings))
        self.rewards = {
            name: [build_reward(reward, self.oracle, recipe.style.classes) for reward in stage.rewards]
            for name, stage in recipe.stages.items()
        }
        model = setup.starting_model(recipe, self.corpus, self.settings)
        self.model: Trainable = model.to(team.device, setup.choose_dtype(recipe.precision, team.device))
        reporter.note(
            f"{len(self.corpus.train)} training and {len(self.corpus.validation)} validation documents "
            f"({self.corpus.skipped} empty rows skipped); {team.device}, "
            + str(model.dtype).removeprefix("torch.")
            + (f", {team.size} processes" if team.size > 1 else "")
        )
        self.position = checkpoint.position if checkpoint else Position()
        self.groups: dict[str, Weights] = checkpoint.groups if checkpoint else {}
        if checkpoint:
            set_weights(self.model, self.groups["current"])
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
        optimizer = torch.optim.AdamW(weights.values(), weight_decay=stage.weight_decay, fused=True)
        restore_optimizer(optimizer, weights, self.groups)
        if position.validated_step is None:
            self.groups = {"start": copy_weights(self.model)} if stage.kl else {}
            self._validate(name)
            self._checkpoint()
        objective = Objective(self.model, stage, self.rewards[name], self.groups.get("start", {}))

        while (done := share_done(stage, position, batches.per_epoch)) < 1:
            self.reporter.progress(name, 1000 * done, 1000)
            began = time.monotonic()
            if any(self.team.gathered([began >= deadline])):
                self._checkpoint(optimizer)
                return False
            rate = optimizer.param_groups[0]["lr"] = learning_rate(stage, position.step, done)
            optimizer.zero_grad()
            record = self._backward(objective, batches.at(position.step))
            norm = torch.nn.utils.clip_grad_norm_(weights.values(), stage.max_grad_norm).item()
            if not math.isfinite(record["loss"] + norm):
                raise SumtoneError(
                    f"stage {name} diverged at step {position.step + 1}; {self.out} still holds the best "
                    "model so far: train into another folder with a lower learning_rate"
                )
            optimizer.step()

            position.step += 1
            position.seconds += self.team.gathered([time.monotonic() - began])[0]
            record |= {"grad_norm": norm, "learning_rate": rate}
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

    def _backward(self, objective: Objective, batch: Sequence[Example]) -> dict[str, float]:
        """Set the gradients of the whole batch's loss, and return what to log."""
        position, team = self.position, self.team
        # Seeding every step makes a resumed run exact without storing any generator's state.
        sequence = np.random.SeedSequence((self.recipe.seed, position.stage, position.step))
        dropout_seed, *seeds = sequence.generate_state(1 + len(batch)).tolist()
        torch.manual_seed(dropout_seed + team.rank)
        own, records = team.share(batch), []
        if own:
            loss, record = objective.loss(own, position.step, team.share(seeds))
            (loss * len(own) / len(batch)).backward()
            records = [record | {"loss": loss.item()}] * len(own)
        team.add_gradients(self.model.weights().values())
        records = team.gathered(records)
        names = dict.fromkeys(name for record in records for name in record)
        return {name: fmean(record[name] for record in records if name in record) for name in names}

    def _validate(self, name: str) -> None:
        """Measure the model, and keep it if it is the stage's best and its content holds."""
        stage, position = self.recipe.stages[name], self.position
        documents = seeded_subset(self.corpus.validation, stage.validation_documents, self.recipe.seed)
        decoded = decode(self.model, documents, stage.coverage, self.team)
        result = self.team.by_leader(lambda: validate(decoded, self.rewards[name], self.oracle))
        position.validated_step = position.step
        position.start_metrics = position.start_metrics or dict(result.metrics)
        refusal = objection(result.metrics, position.start_metrics, stage)
        score = merit(result.metrics, stage)
        best = position.best_merit is None or (
            refusal is None and (stage.keep == "last" or score > position.best_merit)
        )
        if best:
            position.best_merit = score
            self.groups["best"] = copy_weights(self.model)
            self._save(self.out)
        if not self.team.leads:
            return

        self._log(
            run_folder.METRICS,
            name,
            {"event": "validation", "best": best, "refused": refusal, **result.metrics},
        )
        for sample in result.samples:
            self._log(run_folder.SAMPLES, name, sample)
        run_folder.draw_curves(self.out)
        verdict = "kept" if best else f"refused, {refusal}" if refusal else "not the best"
        shown = [key for key in result.metrics if key.startswith(("nll", "rouge1/", "reward/"))]
        figures = ", ".join(f"{key} {result.metrics[key]:.4g}" for key in shown)
        self.reporter.note(f"{name} step {position.step}: {figures} ({verdict})")
        for style, summary in {sample["style"]: sample["summary"] for sample in result.samples}.items():
            self.reporter.note(f"  {style}: {summary}")

    def _log(self, file: str, stage: str, record: Mapping[str, object]) -> None:
        step = self.position.earlier_steps + self.position.step
        if self.team.leads:
            run_folder.log(self.out / file, {"step": step, "stage": stage, **record})

    def _save(self, folder: Path) -> None:
        if not self.team.leads:
            return
        for name, source in self.companions.items():
            with atomic_file(folder / name) as scratch:
                shutil.copyfile(source, scratch)
        self.model.save(folder)

    def _checkpoint(self, optimizer: torch.optim.AdamW | None = None) -> None:
        if not self.team.leads:
            return
        weights = self.model.weights()
        groups = (
            self.groups | {"current": weights} | (optimizer_groups(optimizer, weights) if optimizer else {})
        )
        Checkpoint(self.position, self.settings, run_folder.log_sizes(self.out), groups).write(self.out)
