"""Section 5 of Chawla et al., from the inputs to a folder that `sumtone train` reads."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from sumtone.errors import SumtoneError
from sumtone.experiments.prepare import selection
from sumtone.experiments.prepare.figure import figure_page
from sumtone.experiments.prepare.folder import check_reusable, claimed
from sumtone.experiments.prepare.inputs import File, find_files, read_domain
from sumtone.experiments.prepare.ledger import Fate, Ledger, survey
from sumtone.experiments.prepare.manifest import FIGURE, MANIFEST, CorpusManifest, Counts, Settings
from sumtone.experiments.prepare.writing import write_tables
from sumtone.scorers.formality import SHIPPED, Lexicon
from sumtone.store.atomic import atomic_directory
from sumtone.text.documents import Failure
from sumtone.text.sources import Source, fingerprint
from sumtone.text.splits import SPLITS
from sumtone.text.summary_pairs import Pair


def prepare(
    domains: Mapping[str, Sequence[str | Path]],
    out: Path,
    *,
    match_lengths: str | None = None,
    keep: float = 1.0,
    held_out: int | None = None,
    seed: int = 0,
    lexicon: Path | None = None,
    text_field: str | None = None,
    summary_field: str | None = None,
    note: Callable[[str], None] = lambda message: None,
) -> CorpusManifest:
    """Write a corpus from each domain's files, folders or `inputs.HUB`, unless `out` already holds it.

    The options are those of `sumtone prepare`. `note` is given progress and warnings.
    """
    _check(domains, match_lengths, keep, held_out)
    out, oracle = out.resolve(), Lexicon.load(lexicon)
    with claimed(out) as existing, ExitStack() as stack:
        files = {
            name: find_files(sources, out, stack, lambda message: note(f"warning: {message}"))
            for name, sources in domains.items()
        }
        rows = {name: read_domain(found, text_field, summary_field) for name, found in files.items()}
        settings = Settings(
            inputs=_digest(files),
            lexicon=fingerprint([Source(Path(), lexicon or SHIPPED)]),
            text_field=text_field,
            summary_field=summary_field,
            match_lengths=match_lengths,
            keep=keep,
            held_out=held_out,
            seed=seed,
        )
        if existing:
            check_reusable(out, existing, settings)
            note(f"{out} already holds this corpus")
            return existing
        with atomic_directory(out) as scratch:
            return _build(rows, scratch, settings, oracle, note)


def _check(
    domains: Mapping[str, Sequence[str | Path]], match_lengths: str | None, keep: float, held_out: int | None
) -> None:
    if not domains or not all(domains.values()):
        raise SumtoneError("no input; name a file or folder for each domain")
    if match_lengths is not None and match_lengths not in domains:
        raise SumtoneError(
            f"--match-lengths takes one of {', '.join(domains)}; it was given {match_lengths!r}"
        )
    if not 0 < keep <= 1:
        raise SumtoneError(f"--keep takes a share above 0 and up to 1, such as 0.5; it was given {keep:g}")
    if held_out is not None and held_out < 0:
        raise SumtoneError(f"--held-out takes a number of pairs, 0 or more; it was given {held_out}")


def _digest(files: Mapping[str, Sequence[File]]) -> str:
    """Leaves out where the files lie, so that the same corpus has the same manifest on any machine."""
    return fingerprint(
        [
            Source(Path(ascii([domain, split, source.path.name])), source.file)
            for domain, found in files.items()
            for source, _, split in found
        ]
    )


def _build(
    rows: Mapping[str, Iterable[Pair | Failure]],
    folder: Path,
    settings: Settings,
    oracle: Lexicon,
    note: Callable[[str], None],
) -> CorpusManifest:
    # Beside the output, since the system's temporary folder may be small, or held in memory.
    with TemporaryFile("w+", encoding="ascii", dir=folder) as spool:
        ledger = survey(rows, spool, oracle, settings.seed, note)
        if not ledger.kept.any():
            dropped = _counts(ledger, slice(None)).dropped
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items() if count)
            raise SumtoneError(
                f"no row is usable ({reasons or 'there are none'}); check the files and columns"
            )
        lengths = selection.match_lengths(ledger, settings.match_lengths) if settings.match_lengths else None
        selection.drop_duplicates(ledger)
        selection.hold_out(ledger, settings.held_out)
        thresholds = selection.class_thresholds(ledger)
        selection.keep_clearest(ledger, thresholds, settings.keep)
        spool.seek(0)
        write_tables(folder, spool, ledger, thresholds)
    manifest = CorpusManifest(
        sumtone_version=version("sumtone"),
        settings=settings,
        thresholds=list(thresholds),
        lengths=lengths,
        domains={name: _counts(ledger, span) for name, span in ledger.domains.items()},
        labels={split: _labels(ledger, Fate[split.upper()], thresholds) for split in SPLITS},
    )
    (folder / FIGURE).write_text(figure_page(ledger, thresholds), "utf-8")
    (folder / MANIFEST).write_text(json.dumps(manifest.stored(), indent=2) + "\n", "utf-8")
    return manifest


def _counts(ledger: Ledger, span: slice) -> Counts:
    totals = np.bincount(ledger.fate[span], minlength=len(Fate)).tolist()
    return Counts(
        read=sum(totals),
        kept={split: totals[Fate[split.upper()]] for split in SPLITS},
        dropped={fate.key: totals[fate] for fate in Fate if fate > Fate.TRAIN},
    )


def _labels(ledger: Ledger, fate: Fate, thresholds: tuple[float, float]) -> dict[str, int]:
    labels = selection.classes(ledger.score[ledger.fate == fate], thresholds)
    return {name: int((labels == index).sum()) for index, name in enumerate(selection.LABELS)}
