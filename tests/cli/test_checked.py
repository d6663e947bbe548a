"""`summarize`, `restyle` and `score support` as far down as the networks, which are scripted."""

import csv
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from samples import drawn, pdf
from scripted import ARTICLE, BUSES, CLOSED, PASSAGES, Scripted, checker, editor, swapping

from sumtone import Restyler, Summarizer, SumtoneError
from sumtone.cli.layout import laid_out
from sumtone.models import runtime
from sumtone.pipeline.editing import Editor
from sumtone.pipeline.result import Sentence, Summary
from sumtone.scorers.support import Checker
from sumtone.store.assets import DEFAULT_MODEL
from sumtone.store.manifest import Manifest

SHUT, MAYBE = "The council shut the bridge.", "Buses will maybe use the road."
UNCLEAR = "it does not clearly follow from the source"
FIELDS = ["id", "formality", "summary", "formality_score", "warnings"]


@pytest.fixture(autouse=True)
def loads(tmp_path, monkeypatch):
    """The checker's loadings."""
    loads = []

    def generator(folder, note):
        return Scripted([f"{SHUT} {MAYBE}"]) if folder == DEFAULT_MODEL else swapping({"got": "obtained"})

    monkeypatch.setattr(runtime, "Runtime", generator)
    monkeypatch.setattr("sumtone.pipeline.summarizer.TOO_SHORT_FOR_SHIPPED", 40)
    monkeypatch.setattr(runtime, "converted", lambda folder, note: folder)
    monkeypatch.setattr(
        Checker, "load", lambda adapter=None, note=None: loads.append(1) or checker(maybe=0.25)
    )
    monkeypatch.setattr(Editor, "load", lambda path, oracle, check, note: editor({"got": "obtained"}, check))
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(ARTICLE)
    Path("restyler").mkdir()
    Manifest.read(DEFAULT_MODEL).model_copy(update={"task": "restyle"}).write(Path("restyler"))
    return loads


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("layout", "plain", "cited"),
    [
        ("text", f"{SHUT} {MAYBE} [unverified]", f"{SHUT} (1) {MAYBE} [unverified] (2)"),
        ("bullets", f"- {SHUT}\n- {MAYBE} [unverified]", f"- {SHUT} (1)\n- {MAYBE} [unverified] (2)"),
        ("markdown", f"{SHUT} {MAYBE} *(unverified)*", f"{SHUT} (1) {MAYBE} *(unverified)* (2)"),
    ],
    ids=["text", "bullets", "markdown"],
)
def test_each_layout_marks_doubt_and_can_show_the_evidence(cli, layout, plain, cited):
    result = cli("summarize", "a.txt", "--format", layout)
    assert (result.returncode, result.stdout) == (0, f"{plain}\n")
    assert result.stderr == f'warning: unverified, since {UNCLEAR}: "{MAYBE}"\n'
    quote = "> " * (layout == "markdown")
    shown = cli("summarize", "a.txt", "--format", layout, "--evidence").stdout
    assert shown == f"{cited}\n\n1. {quote}{CLOSED}\n2. {quote}{BUSES}\n"


def test_json_has_each_sentences_verdict(cli):
    (record,) = records(cli("summarize", "a.txt", "--json"))
    assert list(record) == [*FIELDS, "supported", "sentences"]
    assert (record["summary"], record["supported"]) == (f"{SHUT} {MAYBE}", False)
    keys = ["text", "support", "supported", "evidence", "quote", "page", "reason"]
    assert record["sentences"] == [
        dict(zip(keys, [SHUT, 0.75, True, [0, 44], CLOSED, None, None], strict=True)),
        dict(zip(keys, [MAYBE, 0.25, False, [146, 195], BUSES, None, UNCLEAR], strict=True)),
    ]


def test_no_check_loads_no_checker_and_claims_nothing(cli, loads):
    assert list(*records(cli("summarize", "a.txt", "--json", "--no-check"))) == FIELDS
    result = cli("summarize", "a.txt", "--no-check")
    assert (result.stdout, result.stderr, loads) == (f"{SHUT} {MAYBE}\n", "", [])
    refused = cli("summarize", "a.txt", "--no-check", "--evidence")
    assert (refused.returncode, "leave out --no-check" in refused.stderr) == (2, True)


def test_offsets_count_a_files_own_line_ends(cli):
    text = "\r\n\r\n".join(PASSAGES)
    Path("a.txt").write_bytes(text.encode("utf-8-sig"))
    (record,) = records(cli("summarize", "a.txt", "--json"))
    assert [text[slice(*each["evidence"])] for each in record["sentences"]] == [CLOSED, BUSES]


def test_evidence_in_a_pdf_has_its_page(cli):
    pages = [PASSAGES[:2], PASSAGES[2:3], PASSAGES[3:]]
    drawings = (drawn(*((72, 500 - 12 * at, text) for at, text in enumerate(page))) for page in pages)
    Path("a.pdf").write_bytes(pdf(*drawings))
    (record,) = records(cli("summarize", "a.pdf", "--json"))
    assert [each["page"] for each in record["sentences"]] == [1, 3]
    assert cli("summarize", "a.pdf", "--evidence").stdout.endswith(f"(page 1)\n2. {BUSES} (page 3)\n")


def test_a_short_text_goes_through_the_shipped_restyler(cli):
    Path("a.txt").write_text("We got it.")
    assert cli("summarize", "a.txt", "--formality", "formal").stdout == "We obtained it.\n"


@pytest.mark.parametrize("layout", ["text", "bullets", "markdown"])
def test_control_characters_in_evidence_are_spelled_out(cli, layout):
    Path("a.txt").write_text(ARTICLE.replace("old", "old\x1b[2J\u202e"), "utf-8")
    shown = cli("summarize", "a.txt", "--evidence", "--format", layout).stdout
    assert "old\\x1b" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "text",
    [
        "Use <b>*this*</b> & `that` ~~now~~, &amp; a_b_ \\.",
        "![a](https://example.com/a.png) [b](c)",
        "# One\n\n> two",
        "- one",
        "+ one",
        "---",
        "1. one",
        "12. one",
        "2026) one",
    ],
)
def test_users_text_stays_text_in_markdown(text):
    summary = Summary(0, "formal", text, 0, [], True, [Sentence(text, 1, True, [0, 1], text)])
    tokens = MarkdownIt().enable("strikethrough").parse(laid_out(summary, "markdown", text, evidence=True))
    opened = [token.tag for token in tokens if token.nesting == 1]
    inline = [(child.type, child.content) for token in tokens for child in token.children or ()]
    line = " ".join(text.split())
    assert opened == ["h3", "p", "ol", "li", "blockquote", "p"]
    assert inline == [("text", line), ("text", f"{line} (1)"), ("text", line)]


def test_restyle_keeps_a_markdown_files_markup(cli):
    text = "# We got\n\nWe got **all** of [it](https://example.com).\n\n* We got `got_it`.\n* We got cups\n"
    Path("a.md").write_bytes(text.replace("\n", "\r\n").encode())
    arguments = ["restyle", "a.md", "--formality", "formal", "--model", "restyler"]
    assert cli(*arguments).stdout == text.replace("got **", "obtained **").replace("got c", "obtained c")
    assert list(*records(cli(*arguments, "--json"))) == [*FIELDS, "supported", "sentences"]
    assert list(*records(cli(*arguments, "--json", "--no-check"))) == FIELDS


@pytest.mark.parametrize(
    ("command", "load", "model", "other"),
    [
        ("summarize", Summarizer.load, "restyler", "restyle"),
        ("restyle", Restyler.load, DEFAULT_MODEL, "summarize"),
    ],
)
def test_a_model_of_the_other_task_is_refused(cli, command, load, model, other):
    result = cli(command, "a.txt", "--formality", "formal", "--model", model)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert f"was trained to {other}" in result.stderr
    with pytest.raises(SumtoneError, match=f'data.task = "{command}"'):
        load(model)


def write_rows(*rows):
    Path("rows.jsonl").write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))


def test_score_support_gives_each_row_its_weakest_sentence(cli, loads):
    write_rows(
        {"id": "a", "article": ARTICLE, "summary": SHUT},
        {"id": 7, "article": ARTICLE, "summary": f"{MAYBE}\n{SHUT}"},
        {"id": "c", "article": "Nine buses ran.", "summary": "Ten buses ran."},
    )
    result = cli("score", "support", "rows.jsonl", "--json")
    assert (result.returncode, loads) == (0, [1])
    assert {tuple(row) for row in records(result)} == {("id", "support", "supported", "sentences")}
    found = [(*list(row.values())[:3], len(row["sentences"])) for row in records(result)]
    assert found == [("a", 0.75, True, 1), (7, 0.25, False, 2), ("c", 0, False, 1)]
    assert cli("score", "support", "rows.jsonl").stdout.splitlines()[:6] == [
        "[a] supported",
        f"  0.75  {SHUT}",
        f"        > {CLOSED}",
        "[7] unverified",
        f"  0.25  {MAYBE} [unverified: {UNCLEAR}]",
        f"        > {BUSES}",
    ]


def test_score_support_goes_on_after_bad_rows(cli):
    write_rows(
        {"article": ARTICLE},
        {"article": ARTICLE, "summary": " ... "},
        {"article": ARTICLE, "summary": None},
        {"article": "", "summary": SHUT},
        "{broken",
        {"article": ARTICLE, "summary": SHUT},
    )
    result = cli("score", "support", "rows.jsonl", "--json")
    *bad, good = records(result)
    assert (result.returncode, good["supported"], result.stderr.count("error: ")) == (1, True, 5)
    assert all(list(row) == ["id", "error"] for row in bad)
    assert all(f"line {line}" in row["error"] for line, row in enumerate(bad, start=1))


@pytest.mark.parametrize("delimiter", ",;")
def test_score_support_reads_csv_with_named_columns(cli, delimiter):
    with Path("rows.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["Story", "Gist"], ["\n".join(PASSAGES), MAYBE]])
    result = cli("score", "support", "rows.csv", "--json", "--text-field", "story", "--summary-field", "gist")
    (row,) = records(result)
    assert [(each["support"], each["evidence"]) for each in row["sentences"]] == [(0.25, [146, 195])]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "rows.csv",
            "article,gist\nOne.,Two.\n",
            "present are 'article', 'gist'; name the summary column with",
        ),
        ("rows.csv", "story,summary\nOne.,Two.\n", "name the text column with --text-field"),
        ("rows.jsonl", "", "has no rows"),
        ("missing.csv", None, "does not exist"),
        ("restyler", None, "is a folder"),
    ],
)
def test_score_support_refuses_a_bad_table_before_loading(cli, loads, name, content, message):
    if content is not None:
        Path(name).write_text(content)
    result = cli("score", "support", name)
    assert (result.returncode, result.stdout, result.stderr.count("\n"), loads) == (2, "", 1, [])
    assert message in result.stderr
