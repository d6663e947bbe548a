import math

import pytest
from scripted import LEXICON, Willing, checker, editor

from sumtone.pipeline.editing import CONFIDENCE, Editor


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
        ("I am free at ten am or 11 am.", {"am": "'m"}, "I'm free at ten am or 11 am."),
        ("Room 4 is free, and (this) is not.", {"is": "'s"}, "Room 4 is free, and (this) is not."),
        ("I sent my resume\u0301.", {"resume": "restart"}, "I sent my resume\u0301."),
        ("It is a price which is low.", {"is": "'s"}, "It's a price which is low."),
        (
            "It hit, so we shut, so they can mend it.",
            {"so": "thus"},
            "It hit, thus we shut, so they can mend it.",
        ),
        ("Is it late?", {"is": "'s"}, "Is it late?"),
    ],
)
def test_edits_leave_a_well_formed_sentence(sentence, swaps, expected):
    assert editor(swaps).edited(sentence, "formal") == (expected, 1.0)


@pytest.mark.parametrize(
    ("likelihood", "expected"),
    [(CONFIDENCE + 0.01, "We acquired it."), (CONFIDENCE - 0.01, "We obtained it.")],
)
def test_of_rival_edits_that_are_sure_enough_the_oracle_takes_the_strongest(likelihood, expected):
    scorer = Willing({"got": "obtained", "got it": "acquired it"})
    scorer.odds = lambda sentence, edits: [9, math.log(likelihood / (1 - likelihood))]
    assert Editor(scorer, LEXICON, None).edited("We got it.", "formal").text == expected


def test_where_the_oracle_is_silent_the_longer_wording_is_the_formal_one():
    loaded = editor({"to": "so as to", "to go": "off"})
    found = [loaded.edited("I ran to go.", style).text for style in ("formal", "informal")]
    assert found == ["I ran so as to go.", "I ran off."]


def test_a_failed_check_takes_back_the_least_sure_edits():
    loaded = editor({"got": "obtained", "cups": "mugs"}, checker(mugs=0.25))
    assert loaded.edited("We got cups.", "formal") == ("We obtained cups.", 0.75)


def test_a_limit_passes_over_only_the_edits_that_do_not_fit():
    loaded = editor({"got": "picked up", "cups": "mugs"})
    assert [loaded.edited("We got cups.", "informal", limit).text for limit in (3, 4)] == [
        "We got mugs.",
        "We picked up mugs.",
    ]
