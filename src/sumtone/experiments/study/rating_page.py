"""One rater's page. It is given only what is shown, so it cannot name a system."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from sumtone.evaluation.page import escape, page
from sumtone.experiments.study.questions import QUESTIONS, SCALE, Question
from sumtone.experiments.study.sampling import Shown
from sumtone.experiments.study.stored import ANSWERS_FORMAT

_FOLDER = Path(__file__).parent
_POLICY = "default-src 'none';"
_BACK = '<button type="button" data-action="back">Back</button>'


def rating_page(tasks: Sequence[Shown], digest: str, rater: int, min_seconds: int) -> str:
    style = (_FOLDER / "rating_page.css").read_text(encoding="utf-8")
    script = (_FOLDER / "rating_page.js").read_text(encoding="utf-8")
    settings = {
        "header": ANSWERS_FORMAT.stamp() | {"page": digest},
        "file": f"answers-{rater}-{digest[:6]}.json",
        "questions": list(QUESTIONS),
        "summaries": [len(task.summaries) for task in tasks],
        "minSeconds": min_seconds,
    }
    steps = [_introduction(len(tasks), min_seconds)]
    for number, task in enumerate(tasks, start=1):
        title = f"Document {number} of {len(tasks)}"
        steps += [_ratings(title, task), _attention(title, task)]
    body = [
        f"<style>{style}</style>",
        '<header><span id="progress"></span> <span id="timer" role="timer"></span>'
        '<button type="button" data-action="save" id="save-now">Save answers so far</button></header>',
        '<p id="forgetful" role="alert" hidden>This browser is not keeping your answers. '
        "Save them before you close or reload the page.</p>",
        "<noscript><p>This page needs JavaScript. Open it in a web browser, not a preview.</p></noscript>",
        f'<main data-settings="{escape(json.dumps(settings))}"></main>',
        *(f"<template>{step}</template>" for step in [*steps, _ENDING]),
        f"<script>{script}</script>",
    ]
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # The frame forbids every script; this one alone is let in, by its hash.
    return page(f"Rate summaries (rater {rater})", "\n".join(body)).replace(
        _POLICY, f"{_POLICY} script-src 'sha256-{allowed}'; form-action 'none';", 1
    )


def _heading(title: str) -> str:
    return f'<h2 tabindex="-1">{title}</h2>'


def _text(text: str, tag: str = "p") -> str:
    lines = "\n".join(text.splitlines())  # `escape` would show other line ends as unknown characters.
    return f'<{tag} class="text" dir="auto">{escape(lines)}</{tag}>'


def _introduction(count: int, min_seconds: int) -> str:
    scales = "".join(
        f"<dt>{question.label}</dt><dd>{question.prompt}</dd>" for question in QUESTIONS.values()
    )
    minimum = f" One that took less than {min_seconds} seconds is not counted." if min_seconds else ""
    return (
        f'<form class="narrow">{_heading("Before you start")}'
        f"<p>You will read {count} documents, each with a reference summary and several others in random "
        f"order. Rate each of the others from 1 to 5 on four questions.</p><dl>{scales}</dl>"
        f"<p>After each document, you will be asked which summaries you saw. Documents are timed.{minimum} "
        "The timer stops while this page is out of sight.</p>"
        "<p>You can close the page and go on later in the same browser. It sends nothing anywhere: at the "
        "end, save your answers and send that file to the organiser.</p>"
        '<p class="note">On a keyboard, press 1 to 5 to answer and move on, or use Tab and the arrows.</p>'
        "<nav><button>Start</button></nav></form>"
    )


def _scale(name: str, question: Question) -> str:
    ends = {SCALE[0]: question.lowest, SCALE[-1]: question.highest}
    choices = "".join(
        f'<label><input type="radio" name="{name}" value="{value}" required'
        + (f' aria-label="{value}, {ends[value]}"' if value in ends else "")
        + f">{value}</label>"
        for value in SCALE
    )
    return (
        f'<fieldset><legend>{question.prompt}</legend><div class="scale">{choices}</div>'
        f'<div class="ends" aria-hidden="true"><small>{question.lowest}</small>'
        f"<small>{question.highest}</small></div></fieldset>"
    )


def _ratings(title: str, task: Shown) -> str:
    cards = "".join(
        f'<section class="example" aria-labelledby="summary-{number}">'
        f'<h3 id="summary-{number}">Summary {number} of {len(task.summaries)}</h3>{_text(summary)}'
        f'<div class="scales">{"".join(_scale(f"{name}-{number}", q) for name, q in QUESTIONS.items())}</div>'
        "</section>"
        for number, summary in enumerate(task.summaries, start=1)
    )
    return (
        f'<form>{_heading(title)}<div class="sides">'
        '<section class="source" tabindex="0" aria-label="The document and its reference summary">'
        f"<h3>Reference summary</h3>{_text(task.reference)}"
        f"<h3>Document</h3>{_text(task.article)}</section>"
        f"<div>{cards}<nav>{_BACK}<button>Continue</button></nav></div></div></form>"
    )


def _attention(title: str, task: Shown) -> str:
    options = "".join(
        f'<label class="option"><input type="checkbox" name="seen" value="{number}">'
        f"{_text(option, 'span')}</label>"
        for number, option in enumerate(task.options, start=1)
    )
    return (
        f'<form class="narrow">{_heading(title)}<fieldset>'
        f"<legend>Which of these did you rate for this document? Mark all that apply.</legend>{options}"
        f"</fieldset><nav>{_BACK}<button>Continue</button></nav></form>"
    )


_ENDING = (
    f'<form class="narrow">{_heading("That was the last one")}'
    "<p>Thank you. Save your answers, and send the file to the organiser.</p>"
    f'<nav>{_BACK}<button>Save answers</button></nav><p id="saved" role="status"></p>'
    "<details><summary>If no file appears</summary><label>Copy this text and send it instead."
    '<textarea readonly rows="6"></textarea></label></details></form>'
)
