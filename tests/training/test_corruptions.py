import json
import random
import re
from itertools import islice

import pytest

from sumtone.text.sentences import split_sentences
from sumtone.training.corruptions import KINDS, corruptions

CHAT = "Ines: I'll book the bus\nBrodie: I'll text everyone\nInes: good\nBrodie: done"


def corrupt(kind, sentence, source):
    return corruptions(sentence, source, random.Random(0)).get(kind)


@pytest.mark.parametrize(
    ("kind", "sentence", "source", "expected"),
    [
        ("name", "Ines will book the bus.", CHAT, "Brodie will book the bus."),
        ("number", "It opens on Friday.", "We open Friday. We shut Monday.", "It opens on Monday."),
        ("number", "It was a 1905 law.", "The law is from 1905. War came in 1870.", "It was an 1870 law."),
        ("number", "Two men left.", "2 men left. 5 women stayed.", "Five men left."),
        ("role", "Ines thanked Brodie.", CHAT, "Brodie thanked Ines."),
        ("pronoun", "She sold her car.", "Her car is sold, he said.", "He sold his car."),
        ("pronoun", "I want my car.", "Mine is gone. He has it, he says.", "He wants his car."),
        ("negation", "We won't go.", "Staying.", "We will go."),
        ("negation", "He did not pay the fee.", "Unpaid.", "He paid the fee."),
        ("negation", "The shop is open.", "Open.", "The shop is not open."),
        ("cause", "We shut the shop because it was cold.", "Cold.", "We shut the shop, so it was cold."),
        ("hedge", "An alleged thief ran.", "The suspected thief ran off.", "A thief ran."),
        ("hedge", "She plans to sell it.", "She hopes for a sale.", "She has sold it."),
        ("condition", "If it rains, we will stay.", "We stay if it rains.", "We will stay."),
        ("attribution", "Lee claims that he was robbed.", "Mr Lee alleges a robbery.", "Lee was robbed."),
        (
            "fusion",
            "I bought a bicycle.",
            "I bought a bicycle. The bicycle is red. My sister moved to a farm in the hills.",
            "I moved to a farm in the hills.",
        ),
    ],
)
def test_each_kind(kind, sentence, source, expected):
    assert corrupt(kind, sentence, source) == expected


@pytest.mark.parametrize(
    ("kind", "sentence", "source"),
    [
        ("name", "Ravi left.", "Mr Dharun Ravi left. Later Ravi said so, and Dharun said it again."),
        ("name", "It sells in France.", "It sells in France and Spain."),
        ("number", "Over 50 people came.", "Over 50 people came in 20 cars."),
        ("role", "Ines and Brodie will go.", CHAT),
        ("role", "Ines met Brodie.", CHAT),
        ("pronoun", "I sold my car.", "My car is sold."),
        ("negation", "We have not had any rain.", "Dry."),
        ("hedge", "He allegedly took it.", "He took the thing."),
        ("condition", "We will ask them if it is open.", "Ask if it is open."),
        ("attribution", "Police said the road is closed.", "The road is closed, police said."),
    ],
)
def test_nothing_that_could_be_true_or_ungrammatical(kind, sentence, source):
    assert corrupt(kind, sentence, source) is None


@pytest.mark.parametrize(("sentence", "source"), [("", ""), ("...", CHAT), ("Hello", "")])
def test_empty_input_gives_nothing(sentence, source):
    assert corruptions(sentence, source, random.Random(0)) == {}


def test_corruptions_of_references_are_tidy_and_repeatable(shared):
    with (shared / "data/registers/train.jsonl").open() as lines:
        rows = [json.loads(line) for line in islice(lines, 0, None, 80)]
    for row in rows:
        for sentence in split_sentences(row["neutral"]):
            made = corruptions(sentence, row["article"], random.Random(1))
            assert made == corruptions(sentence, row["article"], random.Random(1))
            assert set(made) <= set(KINDS)
            for text in made.values():
                assert text != sentence
                assert not re.search(r"^[a-z]|  | [,;]|,,|,\.", text)


def test_a_speaker_does_not_inherit_a_claim_about_someone_else():
    assert corrupt("attribution", "Prosecutors allege that he fired.", "They allege he fired.") is None
