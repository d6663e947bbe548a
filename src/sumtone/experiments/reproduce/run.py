"""From corpora to a paper's tables. Every step keeps its result, so a stopped run goes on where it was."""

import json
import math
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sumtone.errors import SumtoneError
from sumtone.evaluation.outputs import Outputs
from sumtone.evaluation.plots import histogram_image
from sumtone.evaluation.report import FORMALITY_AXIS, write_report
from sumtone.evaluation.results import Results, evaluate
from sumtone.evaluation.tables import markdown
from sumtone.experiments.prepare.build import prepare
from sumtone.experiments.prepare.manifest import table_name
from sumtone.experiments.reproduce import papers
from sumtone.experiments.reproduce.claims import claims_table
from sumtone.experiments.reproduce.decoding import Decoder, Held, read_test_set
from sumtone.experiments.reproduce.published import beside_published
from sumtone.experiments.reproduce.runs import Runs, Scale
from sumtone.scorers.meteor import Meteor
from sumtone.store.assets import RECIPES
from sumtone.store.atomic import atomic_file
from sumtone.store.formats import Format
from sumtone.text.tables import read_rows
from sumtone.training.recipe_files import Tables
from sumtone.training.trainer import Reporter

REPRODUCTION_FORMAT = Format("sumtone-reproduction", 1)
_SETTINGS = "reproduction.json"
_OWN_SETS = (papers.MAIN_SET, "mixed")

Paper = Literal["formality", "multi-reward"]


@dataclass(frozen=True)
class Sources:
    news: Sequence[str | Path]
    social: Sequence[str | Path]
    transfer: Mapping[str, Path]
    entailment: Path | None = None  # For the Entail reward.


def reproduce(
    paper: Paper,
    sources: Sources,
    out: Path,
    scale_name: str,
    *,
    device: str = "auto",
    minutes: float | None = None,
    reporter: Reporter,
) -> Iterator[str]:
    """Yield each table in Markdown, once it is written. Raises `PausedError` after `minutes`."""
    deadline = time.monotonic() + 60 * (math.inf if minutes is None else minutes)
    bundled = scale_name == "smoke" and not (sources.news or sources.social)
    if not (bundled or (sources.news and (sources.social or paper == "multi-reward"))):
        raise SumtoneError(f"{paper} needs a corpus; give --news{' and --social' * (paper == 'formality')}")
    _check(sources)
    scale, out = Scale.named(scale_name, paper), out.resolve()
    tests = {name: read_test_set(path, scale.test_documents, ()) for name, path in sources.transfer.items()}
    _claim(out, scale_name)
    sources = _with_bundled_corpora(sources, out / "bundled") if bundled else sources
    runs = Runs(out / "runs", scale, sources.entailment, device, deadline, reporter)

    def corpus(name: str, social: Sequence[str | Path], keep: float) -> Tables:
        folder = out / "corpora" / name
        domains = {"news": sources.news} | ({"social": social} if social else {})
        lengths = "news" if keep < 1 else None
        prepare(domains, folder, match_lengths=lengths, keep=keep, note=reporter.note)
        return {split: str(folder / table_name(split)) for split in ("train", "validation")}

    if paper == "formality":
        comparisons = [papers.formality("formal"), papers.formality("informal")]
        data = corpus("mixed", sources.social, scale.keep)
    else:
        comparisons, data = papers.multi_reward(list(tests)), corpus(papers.MAIN_SET, (), 1.0)
    everything = corpus("all", sources.social, 1.0) if scale.pretraining else data
    # Corpora that came without splits are split one by one, so this one's test may be in the other's train.
    seen = {hash(row.text("article")) for row in read_rows(Path(everything["train"]))}
    own_test = Path(data["train"]).with_name(table_name("test"))
    tests[comparisons[0].test_set] = read_test_set(own_test, scale.test_documents, seen)

    unavailable = _unavailable_metrics(comparisons[0].metrics, reporter)
    start, decoder = runs.pretrained(everything), Decoder(reporter.note, reporter.progress)
    for comparison in comparisons:
        documents, folder, written = tests[comparison.test_set], out / paper / comparison.name, {}
        for system in comparison.systems:
            model = runs.trained(system.recipe, data, start)
            kept = folder / f"{'-'.join(re.findall(r'[a-z]+', system.name.lower()))}.jsonl"
            if not kept.exists():
                runs.check_time()
            written[system.name] = decoder.summaries(system, model, comparison.style, documents, kept)
        metrics = [name for name in comparison.metrics if name not in unavailable]
        yield _tabled(comparison, metrics, written, documents, folder, reporter)


def _with_bundled_corpora(sources: Sources, folder: Path) -> Sources:
    """The smoke recipe's documents: half with formal summaries, as news, and half with informal ones."""
    rows = list(read_rows(RECIPES / "smoke.train.jsonl"))
    for first, (domain, style) in enumerate({"news": "formal", "social": "informal"}.items()):
        pairs = [{"article": row.text("article"), "summary": row.text(style)} for row in rows[first::2]]
        _write(folder / f"{domain}.jsonl", "\n".join(map(json.dumps, pairs)))
    return replace(sources, news=[folder / "news.jsonl"], social=[folder / "social.jsonl"])


def _check(sources: Sources) -> None:
    for name in sources.transfer:
        if name in _OWN_SETS or not re.fullmatch(r"[a-z0-9][a-z0-9-]*", name):
            raise SumtoneError(f"{name!r} cannot name a transfer set; write it like xsum=FILE")
    if sources.entailment and not sources.entailment.exists():
        raise SumtoneError(f"{sources.entailment} does not exist; give what `sumtone fit entailment` wrote")


def _claim(out: Path, scale: str) -> None:
    path, settings = out / _SETTINGS, REPRODUCTION_FORMAT.stamp() | {"scale": scale}
    if path.is_file():
        try:
            found = json.loads(path.read_bytes())
        except ValueError as error:
            raise SumtoneError(f"{path} is damaged; restore it, or give another --out") from error
        REPRODUCTION_FORMAT.check(found, path)
        if found.get("scale") != scale:
            raise SumtoneError(
                f"{out} was begun with --scale {found.get('scale')}; give that, or another --out"
            )
    elif out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise SumtoneError(f"{out} is not a reproduction's folder; give --out a new or empty one")
    else:
        _write(path, json.dumps(settings))


def _unavailable_metrics(metrics: Sequence[str], reporter: Reporter) -> list[str]:
    """Found out before training rather than after it."""
    try:
        if "meteor" in metrics:
            Meteor()
    except SumtoneError as error:
        reporter.note(f"warning: the tables will lack METEOR: {error}")
        return ["meteor"]
    return []


def _tabled(
    comparison: papers.Comparison,
    metrics: list[str],
    written: Mapping[str, Sequence[str]],
    documents: Sequence[Held],
    folder: Path,
    reporter: Reporter,
) -> str:
    outputs = Outputs(
        dict(written),
        references=[each.references for each in documents],
        articles=[each.article for each in documents],
        ids=[each.id for each in documents],
    ).with_lead()
    informal = [*outputs.systems] if comparison.style == "informal" else []
    results = evaluate(outputs, metrics, informal=informal, progress=reporter.progress)
    title = f"{folder.parent.name}: {comparison.name}"
    sections = [
        f"# {title}\n\n{markdown(results)}",
        beside_published(comparison.published, results),
        f"## The paper's claims\n\n{claims_table(comparison.claims, results)}",
    ]
    page = "\n\n".join(sections)
    if "formality" in metrics:
        _write(folder / "figure-2.svg", _figure_2(results))
    _write(folder / "results.md", page)
    _write(folder / "results.jsonl", "\n".join(map(json.dumps, results.records())))
    write_report(results, folder / "report.html", title)
    return page


def _figure_2(results: Results) -> str:
    oracle = next(found for found in results.measures if found.field == "formality_lexical")
    scores = dict(zip(results.systems, oracle.counts[..., 0].tolist(), strict=True))
    return histogram_image("Share of summaries by the oracle's score", scores, 2.0, FORMALITY_AXIS)


def _write(path: Path, text: str) -> None:
    with atomic_file(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8")
