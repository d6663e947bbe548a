"""Results as a self-contained HTML report."""

import random
from collections.abc import Sequence
from pathlib import Path

from sumtone.evaluation import wording
from sumtone.evaluation.metrics import Measure
from sumtone.evaluation.page import escape, page
from sumtone.evaluation.plots import histogram, interval_chart, swatch
from sumtone.evaluation.results import Results
from sumtone.scorers.rouge_tokens import token_spans, tokens
from sumtone.store.atomic import atomic_file

FORMALITY_AXIS = "← more informal · more formal →"
_EXAMPLES = 10
_ARTICLE_CHARACTERS = 6000
_EXAMPLE_FIELDS = ("rouge1", "rougeLsum", "entailment", "formality_lexical", "formality_judge")

_NOVELTY = "Percent of all the summaries' n-grams that are not in their articles."
_DEFINITIONS = {
    "rouge1": "F1 of words shared with the reference (Lin, 2004).",
    "rouge2": "F1 of word pairs shared with the reference.",
    "rougeLsum": "F1 of the union of longest common subsequences, sentence by sentence.",
    "rougeL": "F1 of one longest common subsequence of the whole texts.",
    "meteor": "METEOR 1.5 of the corpus, with stems, synonyms and paraphrases (Denkowski & Lavie, 2014).",
    "rougesal": "ROUGE-Lsum with each word weighted by a saliency tagger (Pasunuru & Bansal, 2018).",
    "saliency": "Percent of the reference's saliency weight that the summary recovers.",
    "cloze": "Percent of the articles' cloze questions whose answer the summary names.",
    "cloze_proxy": "Percent of the references' names and numbers that the summary has. Not the cloze figure.",
    "entailment": "Mean probability, in percent, that the reference entails a sentence of the summary.",
    **dict.fromkeys(("novel2", "novel3", "novel4"), _NOVELTY),
    "formality_lexical": "The word-level formality oracle of Chawla et al. (2019). Higher is more formal.",
    "formality_judge": "A regression on human formality ratings, from -3 to 3. Higher is more formal.",
    "length": "Mean number of words in a summary.",
}


def write_report(results: Results, path: Path, title: str = "Summarization results") -> None:
    with atomic_file(path) as scratch:
        scratch.write_text(report_page(results, title), encoding="utf-8")


def report_page(results: Results, title: str) -> str:
    count = len(results.systems)
    sections = [
        _note(f"{count} system{'s' * (count != 1)} on {wording.documents(results)}"),
        _scores(results),
        _intervals(results),
        _formality(results),
        _examples(results),
        _method(results),
    ]
    return page(title, "\n".join(filter(None, sections)))


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _scores(results: Results) -> str:
    heads = "".join(
        f'<th scope="col">{swatch(index)}{escape(system)}'
        f"{' <small>baseline</small>' if system == results.baseline else ''}</th>"
        for index, system in enumerate(results.systems)
    )
    rows = "\n".join(
        f'<tr><th scope="row">{escape(found.label)}</th>'
        f"{''.join(_score(results, found, system) for system in results.systems)}</tr>"
        for found in results.measures
    )
    return (
        f'<h2>Scores</h2>\n<div class="scroll"><table><thead><tr><th>Metric</th>{heads}</tr></thead>\n'
        f"<tbody>{rows}</tbody></table></div>\n{_note(' '.join(wording.notes(results, marks=False)))}"
    )


def _score(results: Results, found: Measure, system: str) -> str:
    cell = results.cells[found.field][system]
    score = wording.score(found, cell)
    if wording.is_best(results, found, system):
        score = f"<strong>{score}</strong>"
    change = wording.difference(found, cell)
    if p_value := wording.p_value(cell):
        change += ", p " + (p_value.replace("<", "< ") if "<" in p_value else f"= {p_value}")
    if improvement := wording.improvement(cell):
        improvement = f"improvement {improvement}"
    below = "".join(f"<div><small>{escape(line)}</small></div>" for line in (change, improvement) if line)
    return f"<td>{score} <small>{wording.interval(found, cell)}</small>{below}</td>"


def _intervals(results: Results) -> str:
    figures = []
    for found in results.measures:
        rows = {
            system: (cell.interval[0], cell.value, cell.interval[1])
            if cell.interval and cell.value is not None
            else None
            for system, cell in results.cells[found.field].items()
        }
        if any(rows.values()):
            figures.append(interval_chart(found.label, rows))
    if len(results.systems) == 1 or not figures:
        return ""
    note = _note("Systems whose 95% intervals overlap can still differ: the paired test is the sharper one.")
    return f'<h2>Intervals</h2>\n{note}\n<div class="grid">{"".join(figures)}</div>'


def _formality(results: Results) -> str:
    figures = [
        histogram(
            found.label,
            dict(zip(results.systems, found.counts[..., 0].tolist(), strict=True)),
            found.formality_range,
            FORMALITY_AXIS,
        )
        for found in results.measures
        if found.formality_range
    ]
    note = _note(
        "Each system's share of summaries by score. The outer buckets include what lies beyond them."
    )
    return f'<h2>Formality</h2>\n{note}\n<div class="grid wide">{"".join(figures)}</div>' if figures else ""


def _examples(results: Results) -> str:
    count = len(results.outputs)
    rows = sorted(random.Random(results.seed).sample(range(count), min(count, _EXAMPLES)))
    note = f"{len(rows)} documents drawn at random." if len(rows) < count else "Every document."
    if results.outputs.references:
        note += " Words that a reference also has are marked."
    return "\n".join(["<h2>Examples</h2>", _note(note), *(_example(results, row) for row in rows)])


def _example(results: Results, row: int) -> str:
    outputs = results.outputs
    references = outputs.references[row] if outputs.references else ()
    columns = [f"<div><h3>Reference</h3>{_paragraph(escape(text))}</div>" for text in references]
    for index, (system, texts) in enumerate(outputs.systems.items()):
        scores = "<br>".join(
            f"{escape(found.label)} {wording.number(found, float(found.score(found.counts[index, row])))}"
            for found in results.measures
            if found.field in _EXAMPLE_FIELDS
        )
        columns.append(
            f"<div><h3>{swatch(index)}{escape(system)}</h3>"
            f"{_paragraph(_marked(texts[row], references))}<small>{scores}</small></div>"
        )
    article = ""
    if outputs.articles:
        text = outputs.articles[row]
        shown = text[:_ARTICLE_CHARACTERS] + " …" * (len(text) > _ARTICLE_CHARACTERS)
        article = f"<details><summary>Article</summary>{_paragraph(escape(shown))}</details>"
    name = outputs.ids[row] if outputs.ids else f"Document {row + 1}"
    return f'<div class="example">{_note(name)}<div class="columns">{"".join(columns)}</div>{article}</div>'


def _paragraph(content: str) -> str:
    return f'<p class="text" dir="auto">{content or "<em>empty</em>"}</p>'


def _marked(text: str, references: Sequence[str]) -> str:
    shared = {token for reference in references for token in tokens(reference)}
    pieces, done = [], 0
    for token, (start, end) in zip(tokens(text), token_spans(text), strict=True):
        if token in shared:
            pieces += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
    return "".join([*pieces, escape(text[done:])]).replace("</mark> <mark>", " ")


def _method(results: Results) -> str:
    terms = "".join(
        f"<dt>{escape(found.label)}</dt><dd>{escape(_DEFINITIONS[found.field])}</dd>"
        for found in results.measures
    )
    signature = f"<dt>Signature</dt><dd><code>{escape(results.signature)}</code></dd>"
    return f"<h2>Method</h2>\n<dl>{terms}{signature}</dl>"
