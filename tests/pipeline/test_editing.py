import math

import pytest
from scripted import checker, editor

from sumtone.models.editor.phrases import Edit, Entry
from sumtone.pipeline.editing import chosen


@pytest.mark.parametrize(
    ("sentence", "swaps", "expected"),
    [
        ("But we need it.", {"but": "however,", "need": "require"}, "However, we require it."),
        ("It is late, but we can go.", {", but": "; however,", "is": "'s"}, "It's late; however, we can go."),
        ("It's late.", {"'s": "is"}, "It is late."),
        ("It’s so, and I do not mind.", {"do not": "don't"}, "It’s so, and I don’t mind."),
        ("I don’t mind.", {"don't": "do not"}, "I do not mind."),
        ("It is a big help.", {"big": "enormous"}, "It is an enormous help."),
        (
            "An extra step is an easy one.",
            {"extra": "further", "easy": "useful"},
            "A further step is a useful one.",
        ),
        ("It takes a full day.", {"full day": "hour"}, "It takes an hour."),
        ("We hold an open day.", {"hold an": "run a"}, "We run an open day."),
        ("We have one idea.", {"have one": "have a"}, "We have an idea."),
        ("Plan A failed.", {"failed": "ended"}, "Plan A ended."),
        ("We met Bill about the bill.", {"bill": "invoice"}, "We met Bill about the invoice."),
        (
            "See help@example.com, help-desk or a/help.",
            {"help": "aid"},
            "See help@example.com, help-desk or a/help.",
        ),
        (
            'She said "we need it", and we need it.',
            {"need": "require"},
            'She said "we need it", and we require it.',
        ),
        ("Run `get all` to get all.", {"get": "obtain"}, "Run `get all` to obtain all."),
        ("We got six crates.", {"six": "several", "got": "received"}, "We received six crates."),
        ("Is it late?", {"is": "'s"}, "Is it late?"),
    ],
)
def test_edits_leave_a_well_formed_sentence(sentence, swaps, expected):
    assert editor(swaps).edited(sentence, "formal") == (expected, 1.0)


def test_of_sure_edits_that_overlap_the_longer_wins_and_then_the_surer():
    spans = {"a": (0, 2), "b": (0, 9), "c": (5, 9), "d": (10, 12), "e": (10, 12)}
    offers = [Edit(*span, Entry("formal", "x", new)) for new, span in spans.items()]
    odds = [*map(math.log, [19, 3, 9, 1.5, 4])]  # 95%, 75%, 90%, 60% and 80%.
    found = ["".join(each.entry.new for each in chosen(offers, odds, level)) for level in (0.5, 0.78, 0.92)]
    assert found == ["eb", "ace", "a"]


def test_a_failed_check_takes_back_the_least_sure_edits():
    loaded = editor({"got": "obtained", "cups": "mugs"}, checker(mugs=0.25))
    assert loaded.edited("We got cups.", "formal") == ("We obtained cups.", 0.75)


def test_a_limit_passes_over_only_the_edits_that_do_not_fit():
    loaded = editor({"got": "picked up", "cups": "mugs"})
    assert [loaded.edited("We got cups.", "informal", limit).text for limit in (3, 4)] == [
        "We got mugs.",
        "We picked up mugs.",
    ]
