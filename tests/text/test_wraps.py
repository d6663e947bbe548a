import json
import textwrap

import pytest

from sumtone.store.assets import ASSETS
from sumtone.text.language import is_foreign
from sumtone.text.wraps import unwrap

EXAMPLE = (ASSETS / "example.txt").read_text().strip()


@pytest.fixture
def cases(shared):
    lines = (shared / "cases/documents.jsonl").read_text().splitlines()
    return {case["id"]: case["article"] for case in map(json.loads, lines)}


def test_of_the_cases_only_the_hard_wrapped_one_changes(cases):
    changed = {name: unwrap(text) for name, text in cases.items() if unwrap(text) != text}
    assert changed == {"hard-wrapped": cases["hard-wrapped"].replace("-\n", "").replace("\n", " ")}


@pytest.mark.parametrize("width", [30, 40, 60, 72, 80, 120])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_any_width_gives_the_unwrapped_text(width, end):
    wrapped = end.join(textwrap.fill(line, width).replace("\n", end) for line in EXAMPLE.split("\n"))
    assert unwrap(wrapped) == EXAMPLE


@pytest.mark.parametrize(
    ("wrapped", "expected"),
    [
        (
            "- Mara will publish the adverts for the\n  two new posts by Friday this week\n- Jun will call",
            "- Mara will publish the adverts for the two new posts by Friday this week\n- Jun will call",
        ),
        (
            "> The contract is ready and I plan to\n> sign it on Friday.\nDo not sign it.",
            "> The contract is ready and I plan to sign it on Friday.\nDo not sign it.",
        ),
        (
            "Ines: We are not launching this week or\nthe next, whatever marketing says to us\nTom: Fine",
            "Ines: We are not launching this week or the next, whatever marketing says to us\nTom: Fine",
        ),
        (
            "Note: he gave himself away with what he said in a\nrestroom: eleven words.",
            "Note: he gave himself away with what he said in a restroom: eleven words.",
        ),
        (
            "After a long debate, the board gave the contract to Mrs\nOkoye of Leeds.",
            "After a long debate, the board gave the contract to Mrs Okoye of Leeds.",
        ),
    ],
)
def test_items_quotes_and_turns_are_joined_within_themselves(wrapped, expected):
    assert unwrap(wrapped) == expected


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("avail-\nable", "available"),
        ("well-\nknown", "well-known"),
        ("anti-\nGerman", "anti-German"),
        ("12-\nmonth", "12-month"),
        ("short-\nand", "short- and"),
        ("re-sign or re-\nsign", "re-sign or re-sign"),
    ],
)
def test_only_a_compound_keeps_its_hyphen(broken, whole):
    text = "The first line of the text has the word {} in it, and then goes on to\nend here."
    assert unwrap(text.format(broken)) == text.format(whole).replace("\n", " ")


@pytest.mark.parametrize(
    "text",
    [
        "buy milk\ncall the bank\nfix the gate",
        "tom: are we still launching on the third\nines: no, we are waiting for the tests\ntom: fine",
        "The first sentence has a line of its own.\nThe second sentence has a line of its own.",
        "north region total\t4.0\t4.3 million\nsouth region total\t3.5\t2.1 million",
    ],
)
def test_lines_that_were_meant_stay(text):
    assert unwrap(text) == text


def test_of_the_cases_only_the_german_one_is_foreign(cases):
    assert [name for name, text in cases.items() if is_foreign(text)] == ["german"]


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Le conseil municipal a décidé lundi de rénover le vieux pont sur la rivière.", True),
        ("El ayuntamiento decidió el lunes renovar el viejo puente sobre el río.", True),
        ("De gemeenteraad heeft maandag besloten de oude brug over de rivier te renoveren.", True),
        ("Городской совет решил отремонтировать старый мост.", True),
        ("市议会星期一决定修复河上的旧桥。", True),
        ("Budget approved. Office move postponed. Next meeting on 9 January.", False),
        ("Łukasz Wójcik and Zoë Müller will visit Kraków.", False),
        ("12 34 56", False),
    ],
)
def test_other_languages_are_noticed(text, foreign):
    assert is_foreign(text) == foreign
