import random

import pytest

from sumtone.text.voice import is_first_person, named


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I have asked Corvane for a draft.", "Dana Okoye has asked Corvane for a draft."),
        ("I’m away, so I'll call later.", "Dana Okoye is away, so they will call later."),
        ("I've paid and am waiting.", "Dana Okoye has paid and is waiting."),
        ("I'd like tea.", "Dana Okoye would like tea."),
        ("I'd already left.", "Dana Okoye had already left."),
        ("I don't agree.", "Dana Okoye doesn't agree."),
        ("I also need a desk.", "Dana Okoye also needs a desk."),
        ("On Monday I usually try again.", "On Monday Dana Okoye usually tries again."),
        ("i no longer teach", "Dana Okoye no longer teaches"),
        ("I run the team and manage the budget.", "Dana Okoye runs the team and manages the budget."),
        ("I will call and send the form.", "Dana Okoye will call and send the form."),
        ("I called but need more time.", "Dana Okoye called but needs more time."),
        ("I like tea and coffee.", "Dana Okoye likes tea and coffee."),
        ("Please send me your claims.", "Please send Dana Okoye your claims."),
        ("My laptop broke.", "Dana Okoye's laptop broke."),
        ("I lost my badge.", "Dana Okoye lost their badge."),
        ("I asked the vendors for my refund.", "Dana Okoye asked the vendors for Dana's refund."),
        ("I told Tom that I disagree.", "Dana Okoye told Tom that Dana disagrees."),
        ("I fixed it myself.", "Dana Okoye fixed it themselves."),
        ("The fault is mine.", "The fault is Dana Okoye's."),
        ("Tom and I need a room.", "Tom and Dana Okoye need a room."),
        ("It broke and I need a room.", "It broke and Dana Okoye needs a room."),
        ('I said "I quit" and we left.', 'Dana Okoye said "I quit" and we left.'),
        ("I wrote Part I.", "Dana Okoye wrote Part I."),
        ("Dana Okoye: I agree.", "Dana Okoye agrees."),
    ],
)
def test_the_speaker_is_named(sentence, expected):
    assert named(sentence, "Dana Okoye", first=True) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Should I sign?",
        "I put it there.",
        "I gotta go.",
        "I think it is risky and look tired.",
        "I am away, so don't call.",
        "I am tired and sometimes belittle others.",
        "My partner of a year and I have moved.",
        "Lost my badge.",
        "My name is Dana.",
    ],
)
def test_doubtful_grammar_gets_a_label(sentence):
    assert named(sentence, "Dana Okoye", first=True) == f"Dana Okoye: {sentence}"


@pytest.mark.parametrize(
    "sentence",
    [
        "",
        "We need our desks.",
        "World War I ended in 1918.",
        "Part I covers the phase I trial.",
        "Queen Elizabeth I died.",
        "Rule I allows it.",
        "The I-95, I/O and A.I. teams (i) met, i.e. spoke.",
        "The coal mine showed Despicable Me.",
        "She said “I quit” and 'I'm done'.",
    ],
)
def test_other_sentences_are_left_alone(sentence):
    assert not is_first_person(sentence)
    assert named(sentence, "Dana Okoye", first=True) == sentence


@pytest.mark.parametrize(
    ("speaker", "expected"),
    [
        ("Dana Okoye", "Then Dana agrees."),
        ("Dr Chidi Anozie", "Then Dr Anozie agrees."),
        ("Speaker 1", "Then Speaker 1 agrees."),
        ("The Chair", "Then the Chair agrees."),
        ("Public Works Department", "Then Public Works Department agrees."),
        ("", "Then I agree."),
    ],
)
def test_later_mentions_are_short(speaker, expected):
    assert named("Then I agree.", speaker, first=False) == expected


def test_any_words_give_a_sentence_that_names_the_speaker():
    words = [
        "I",
        "I'm",
        "I'd",
        "my",
        "me",
        "mine",
        "myself",
        "and",
        ",",
        "need",
        "Tom",
        "also",
        '"',
        ".",
        "Part",
    ]
    rng = random.Random(0)
    for _ in range(2000):
        sentence = " ".join(rng.choices(words, k=rng.randrange(1, 7)))
        assert ("Dana" in named(sentence, "Dana", first=True)) == is_first_person(sentence)
