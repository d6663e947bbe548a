import json
import random
import re
import textwrap
from itertools import pairwise

import pytest

from sumtone.store.assets import ASSETS
from sumtone.text.passage import Passage, joined
from sumtone.text.reading import prose_passages, read_passages

EXAMPLE = (ASSETS / "example.txt").read_text().strip()
ROWS = ["Region: North; Budget: $4.0M; Actual: $4.3M.", "Region: South East; Actual: $2.1M."]


@pytest.fixture
def cases(shared):
    lines = (shared / "cases/documents.jsonl").read_text().splitlines()
    return {case["id"]: case["article"] for case in map(json.loads, lines)}


def texts(text):
    return [passage.text for passage in read_passages(text)]


def spans(text, passages):
    return [text[passage.start : passage.end] for passage in passages]


def letters(text):
    return re.sub(r"[\W_]", "", text)


def test_offsets_point_into_the_text_as_given():
    text = "# Water\r\n\r\nIt is off. Bottled water will be avail-\r\nable at noon\r\n\r\n- Fill a pan\r\n"
    assert read_passages(text) == [
        Passage(2, 7, "Water.", heading=True),
        Passage(11, 21, "It is off.", paragraph=1),
        Passage(22, 64, "Bottled water will be available at noon.", paragraph=1),
        Passage(70, 80, "Fill a pan.", paragraph=2),
    ]


@pytest.mark.parametrize("width", [30, 40, 60, 72, 80, 120])
@pytest.mark.parametrize(("end", "indent"), [("\n", ""), ("\r\n", ""), ("\n", "> "), ("\r", "    ")])
@pytest.mark.parametrize("reader", [read_passages, prose_passages])
def test_wrapping_changes_no_passage(width, end, indent, reader):
    wrapped = "\n".join(textwrap.fill(line, width) for line in EXAMPLE.split("\n"))
    wrapped = textwrap.indent(wrapped, indent).replace("\n", end)
    found = reader(wrapped)
    assert [each.text for each in found] == [each.text for each in reader(EXAMPLE)]
    assert [*map(letters, spans(wrapped, found))] == [letters(each.text) for each in found]


def test_the_cases(cases):
    wrapped = cases["hard-wrapped"]
    assert texts(wrapped) == texts(wrapped.replace("-\n", "").replace("\n", " "))
    assert len(texts(cases["bullets"])) == 12
    assert "Region: South; Budget: $3.5M; Actual: $2.1M." in texts(cases["table"])
    assert " ".join(texts(cases["markup-as-text"])) == cases["markup-as-text"]
    assert joined(read_passages(cases["reversal"])) == cases["reversal"].replace("\n", " ")
    assert texts(cases["blank"]) == []


def test_a_thread_is_in_time_order_under_its_subject():
    text = (
        "From: Dana Okoye\nDate: Thu, 9 Apr 2026 16:02\nSubject: Contract\n\nDo not sign it.\n\n"
        "> From: Lars Brandt\n> Date: Tue, 7 Apr 2026 09:15\n>\n"
        "> The contract is ready and I plan to\n> sign it on Friday.\n"
    )
    found = read_passages(text)
    assert [(each.speaker, each.text) for each in found if each.heading] == [("", "Contract.")]
    said = [each for each in found if not each.heading]
    assert [(each.speaker, each.turn, each.text) for each in said] == [
        ("Lars Brandt", 0, "The contract is ready and I plan to sign it on Friday."),
        ("Dana Okoye", 1, "Do not sign it."),
    ]
    assert spans(text, said)[0] == "The contract is ready and I plan to\n> sign it on Friday."


def test_a_speakers_label_counts_towards_the_width_of_a_wrapped_turn():
    text = (
        "Maria Fernanda Lopes: We wait\nuntil the tests pass, as Tom\nwants.\n"
        "Tom: Fine.\nMaria Fernanda Lopes: Good.\nTom: Bye."
    )
    assert texts(text) == ["We wait until the tests pass, as Tom wants.", "Fine.", "Good.", "Bye."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a one\n* a two\n•three\n1. Four\n  b) five", ["a one.", "a two.", "three.", "Four.", "five."]),
        ("1.\tHire\n2.\tMove", ["Hire.", "Move."]),
        ("- [x] Hire\n- [ ] Move. Soon", ["Done: Hire.", "To do: Move.", "Soon."]),
        ("- Mara will call\n  the bank\n  - today", ["Mara will call the bank.", "today."]),
        ("-5 degrees\n>5% failed", ["-5 degrees.", ">5% failed."]),
        ("See **the** [plan](https://example.com/a) and 2**3.", ["See the plan and 2**3."]),
        ("---\nlayout: post\n---\nOne\n\n***\n```sh\nmake all\n```", ["One.", "make all."]),
    ],
)
def test_markers_are_left_out(text, expected):
    assert texts(text) == expected


@pytest.mark.parametrize(
    "table",
    [
        "| Region | Budget | Actual |\n|:--|--:|---|\n| North | $4.0M | $4.3M |\n| South East | | $2.1M |",
        "Region | Budget | Actual\n--- | --- | ---\nNorth | $4.0M | $4.3M\nSouth East | | $2.1M",
        "+-+\n| Region | Budget | Actual |\n+==+\n| North | $4.0M | $4.3M |\n+--+\n|South East||$2.1M|\n+--+",
        "Region\tBudget\tActual\r\nNorth\t$4.0M\t$4.3M\r\nSouth East\t\t$2.1M",
        "Region      Budget  Actual\nNorth        $4.0M   $4.3M\nSouth East           $2.1M",
        "  Region      Budget  Actual\n  ------      ------  ------\n  North       $4.0M   $4.3M\n"
        "  South East          $2.1M",
    ],
    ids=["pipes", "unframed", "boxed", "tabs", "aligned", "ruled"],
)
def test_a_table_is_a_passage_a_row(table):
    text = f"The results follow.\n{table}\nThat is all."
    found = read_passages(text)
    assert [each.text for each in found] == ["The results follow.", *ROWS, "That is all."]
    assert letters(spans(text, found)[2]) == "SouthEast21M"
    assert spans(text, prose_passages(text)) == ["The results follow.", "That is all."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\t2025\t2026\nRent\t1\t2", ["Rent; 2025: 1; 2026: 2."]),
        ("2025\t2026\nRent\t1\t2", ["Rent; 2025: 1; 2026: 2."]),
        ("Item\t\tCost\nOffice rent\t4\nTea\t\t5", ["Item: Office rent; Cost: 4.", "Item: Tea; Cost: 5."]),
        ("Date\t3 May\nPlace\tHouston", ["Date: 3 May.", "Place: Houston."]),
        ("It rained.  We left.\nIt poured.  We ran.", ["It rained.", "We left.", "It poured.", "We ran."]),
        (
            "The  board met on  Monday and  agreed\nto put  off the  move until  the next\nyear.",
            ["The board met on Monday and agreed to put off the move until the next year."],
        ),
    ],
    ids=["corner", "trimmed corner", "padding tabs", "labels", "typist", "justified"],
)
def test_columns(text, expected):
    assert texts(text) == expected


def test_long_lines_with_stray_double_spaces_are_prose():
    lines = [
        "We met at the  trade fair a few weeks ago, and talked about the terms of the lease.",
        "I did not get a chance  to say that we have followed your work with some interest.",
        "The news about the delays at the port in regard  to grain brought back our offer, which  stands.",
    ]
    assert texts("\n".join(lines)) == [" ".join(line.split()) for line in lines]


def test_each_part_of_a_long_row_says_whose_it_is():
    parts = texts(f"Name\tNotes\tCost\nNorth\t{'word ' * 100}\t4")
    assert len(parts) == 2
    assert all(part.startswith("Name: North; ") for part in parts)


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("## Notes on C# ##", "Notes on C#."),
        ("Office move\n======", "Office move."),
        ("**Office move**", "Office move."),
        ("Office move", "Office move."),
        ("The move is off", None),
        ("Hi Mara", None),
        ("#4 printer broke", None),
    ],
)
def test_headings(line, heading):
    found = read_passages(f"{line}\n\nThe board met on Monday and put the move off until May.")
    assert [each.text for each in found if each.heading] == ([heading] if heading else [])


@pytest.mark.parametrize(
    "dateline",
    ["(CNN)", "London (CNN) -- ", "Tunis, Tunisia (CNN)", "OSLO, May 3 (Reuters) - ", "(Example.com) -- "],
)
def test_a_dateline_is_left_out(dateline):
    assert read_passages(f"{dateline}It rained.") == [
        Passage(len(dateline), len(dateline) + 10, "It rained.")
    ]


@pytest.mark.parametrize(
    "text", ["The Associated Press (AP) said so.", "General Motors (GM) -- Ford's rival -- said so."]
)
def test_a_name_in_brackets_is_no_dateline(text):
    assert texts(text) == [text]


@pytest.mark.parametrize("pause", [";", ",", " --"])
def test_run_on_text_is_cut_at_its_best_pause(pause):
    first, second = "word " * 20 + "and " + "word " * 44 + "end" + pause, "word " * 30 + "end"
    assert spans(f"{first} {second}", read_passages(f"{first} {second}")) == [first, second]


@pytest.mark.parametrize("text", ["so we went to the shop " * 500, "字" * 10_000], ids=["words", "no spaces"])
def test_text_without_a_full_stop_is_all_read_in_short_passages(text):
    found = texts(text)
    assert all(len(each.split()) <= 80 and len(each) <= 2401 for each in found)
    assert letters("".join(found)) == letters(text)


def test_a_rewrite_replaces_only_prose():
    text = """From: Mei Tanaka <mei@example.com>
Subject: The audit has moved

Hi team,

# Audit

The meeting has moved from Denver to **Houston** and is
now on 11 June. Bring these:

  1. Your claims
  2. The agenda. Read it
  - https://example.com/agenda

```
print it all.
```

    total = claims + fares

> I can come.

Best regards,
Mei Tanaka
Head of audit, Example Freight Ltd
555-0100
"""
    found = prose_passages(text)
    assert [(each.paragraph, each.text) for each in found] == [
        (0, "The meeting has moved from Denver to **Houston** and is now on 11 June."),
        (0, "Bring these:"),
        (1, "Your claims."),
        (2, "The agenda."),
        (2, "Read it."),
        (3, "I can come."),
    ]
    assert spans(text, found)[2] == "Your claims"


def test_a_rewrite_keeps_speakers_labels():
    text = "Ines: Are we late?\nTom: By a week."
    assert spans(text, prose_passages(text)) == ["Are we late?", "By a week."]


@pytest.mark.parametrize("reader", [read_passages, prose_passages])
def test_spans_are_in_bounds_in_order_and_hold_their_words(reader):
    rng = random.Random(0)
    parts = ["the long word ", "and so on ", "Café ", "😀", ". ", ", ", '"', "avail-\n", "\xad", "Dr. ", "4 "]
    parts += ["\n", "\r\n", "\n\n", "\n- ", "\n> ", "\n# ", "\n1. ", "\n    ", "\n```\n", "\n---\n", "**"]
    for _ in range(400):
        text = "".join(rng.choices(parts, weights=[12, 12] + [1] * (len(parts) - 2), k=rng.randrange(80)))
        found = reader(text)
        assert all(0 <= each.start < each.end <= len(text) for each in found)
        assert all(one.end <= two.start and one.paragraph <= two.paragraph for one, two in pairwise(found))
        for passage, span in zip(found, spans(text, found), strict=True):
            assert span == span.strip()
            assert letters(passage.text) == letters(span)
            assert passage.text == " ".join(passage.text.split())
        if reader is read_passages:
            assert sum(each.text.count("word") for each in found) == text.count("word")


def test_any_mix_of_tables_and_labels_has_spans_in_bounds():
    rng = random.Random(0)
    parts = [
        "Tom: ",
        "Ines: ",
        "From: ",
        "a",
        "B",
        "4",
        " ",
        "   ",
        "\t",
        "|",
        "-",
        "#",
        ">",
        "[x] ",
        "(CNN)",
    ]
    for _ in range(1000):
        text = "".join(rng.choices([*parts, "\n", "\n", "\n"], k=30))
        for passage in read_passages(text) + prose_passages(text):
            assert 0 <= passage.start < passage.end <= len(text)
