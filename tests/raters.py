"""A small study, and synthetic raters who know only what its pages show."""

import hashlib
import json
from dataclasses import dataclass
from itertools import product

import lxml.html

SYSTEMS = ["ours", "voto"]
VARIANTS = list(product(SYSTEMS, ["formal", "informal"]))
QUESTIONS = ["formality", "meaning", "correctness", "suitability"]
DOMAINS = {"doc-1": "news", "doc-2": "news", "doc-3": "news", "doc-4": "forum"}


def opaque(*parts):
    """A text that differs with its parts, and gives none of them away."""
    return f"Text {hashlib.sha256(repr(parts).encode()).hexdigest()[:10]}."


def rows(domains=DOMAINS):
    return [
        {"id": name, "domain": domain, "article": opaque(name), "reference": opaque(name, "reference")}
        | {f"{system}_{register}": opaque(name, system, register) for system, register in VARIANTS}
        for name, domain in domains.items()
    ]


AUTHORS = {opaque(name, *variant): (name, *variant) for name in DOMAINS for variant in VARIANTS}


def write_rows(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@dataclass
class Seen:
    article: str
    reference: str
    summaries: list[str]
    options: list[str]


def read_page(study, rater):
    """The settings that the page's script is given, and each document as the rater meets it."""
    page = lxml.html.parse(study / "pages" / f"rater-{rater}.html").getroot()
    steps = [[text.text_content() for text in step.find_class("text")] for step in page.iter("template")]
    documents = [
        Seen(article, reference, summaries, options)
        for (reference, article, *summaries), options in zip(steps[1:-1:2], steps[2:-1:2], strict=True)
    ]
    return json.loads(page.find(".//main").get("data-settings")), documents


def answers(study, rater, rate=lambda rater, summary, question: 3):
    """What the page saves for an attentive rater who takes 150 seconds a document."""
    settings, documents = read_page(study, rater)
    given = [
        {
            "task": number,
            "seconds": 150,
            "ratings": [{name: rate(rater, text, name) for name in QUESTIONS} for text in seen.summaries],
            "seen": [n for n, option in enumerate(seen.options, start=1) if option in seen.summaries],
        }
        for number, seen in enumerate(documents, start=1)
    ]
    return settings["header"] | {"answers": given}


def hand_in(study, name, saved):
    (study / "answers" / name).write_text(json.dumps(saved))


def results(run, table, **wanted):
    records = map(json.loads, run.stdout.splitlines())
    return [record for record in records if (wanted | {"table": table}).items() <= record.items()]
