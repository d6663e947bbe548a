import random

import pytest
from scripted import ARTICLE, PASSAGES, Literal, checker

from sumtone.scorers.evidence import PREMISE_WORDS
from sumtone.scorers.support import Checker, Grounds, Verdict

FRIDAY = "Ana: The audit meeting is on Friday.\nRaj: Good, thanks for that.\n"
MONDAY = FRIDAY + "Ana: The audit meeting has moved to Monday.\nRaj: Fine by me.\n"
TUESDAY = MONDAY + "Ana: The audit meeting has moved to Tuesday.\n"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Repairs will take 6 weeks.", Verdict(0.75, 2, None)),
        ("Voss apologised.", Verdict(0.75, 4, None)),
        (PASSAGES[3], Verdict(1.0, 3, None)),
        ("Buses will perhaps use the ring road.", Verdict(0.5, 3, None)),
        (
            "Buses will never use the ring road.",
            Verdict(0.49, 3, "it does not clearly follow from the source"),
        ),
        ("Repairs will take nine weeks.", Verdict(0.0, 2, "the source lacks the number nine")),
        ("Engineers told Okafor of cracks.", Verdict(0.0, 1, "the source lacks the name Okafor")),
    ],
)
def test_the_rules_come_before_the_model(sentence, expected):
    assert checker(perhaps=0.5, never=0.49).verdict(Grounds(ARTICLE), sentence) == expected


@pytest.mark.parametrize(
    ("source", "sentence"),
    [
        ("The fee is €400.", "The fee is $400."),
        ("The store is kept at -5 degrees.", "The store is kept at 5 degrees."),
        ("The fee rose by 4.", "The fee rose by 4%."),
        ("The fee is paid?", "The fee is paid."),
    ],
)
def test_a_copy_that_differs_in_a_sign_is_not_taken_on_trust(source, sentence):
    assert not checker(**{sentence: 0.1}).verdict(Grounds(source), sentence).supported


def test_a_source_without_passages_supports_nothing():
    assert checker().verdict(Grounds(""), "It rained.") == Verdict(0.0, None, "the source has no text")


@pytest.mark.parametrize(
    ("thread", "sentence", "evidence", "supported"),
    [
        (FRIDAY + "Ana: See you there.\n", "The audit meeting is on Friday.", 0, True),
        (MONDAY, "The audit meeting is on Friday.", 2, False),
        (MONDAY, "The audit meeting has moved to Monday.", 2, True),
        (TUESDAY, "The audit meeting is on Friday.", 4, False),
        (TUESDAY, "The audit meeting has moved to Monday.", 4, False),
        (TUESDAY, "The audit meeting has moved to Tuesday.", 4, True),
    ],
)
def test_a_stale_sentence_is_unsupported_and_cites_the_last_word(thread, sentence, evidence, supported):
    verdict = Checker(Literal()).verdict(Grounds(thread), sentence)
    assert (verdict.evidence, verdict.reason) == (
        evidence,
        None if supported else "a later message overrules it",
    )


def test_the_premise_has_distant_passages_and_what_a_pronoun_stands_for():
    sentences = [f"Crew {number} painted one more fence beside the north gate." for number in range(300)]
    wanted = ["Irena Voss leads the audit.", "She closed the depot.", "Its lorries were sold."]
    sentences[100:102], sentences[250] = wanted[:2], wanted[2]
    best, premise = Grounds(" ".join(sentences)).premise("Someone closed the depot and sold the lorries.")
    assert best == 101
    assert sorted(wanted, key=premise.index) == wanted
    assert len(premise.split()) <= PREMISE_WORDS


@pytest.mark.parametrize("seed", range(5))
def test_each_sentence_is_its_own_evidence(seed):
    rng = random.Random(seed)
    vocabulary = ARTICLE.lower().replace(".", "").split()
    grounds = Grounds(" ".join(f"Then {' '.join(rng.sample(vocabulary, 9))} too." for _ in range(30)))
    assert [grounds.premise(passage.text)[0] for passage in grounds.passages] == list(range(30))


def test_a_rewrite_may_neither_add_nor_lose():
    short, long = "It closed.", "It closed for good."
    equivalence = Checker(Literal()).equivalence
    assert [equivalence(short, long), equivalence(long, short), equivalence(long, long)] == [
        0.125,
        0.125,
        0.75,
    ]
