"""What the check makes of a summary: the choice among candidates, and the mending of what fails."""

import random

import pytest
from scripted import ARTICLE, BUSES, CLOSED, COST, CRACKS, PASSAGES, checker, summarizer

CHECK = checker(never=0.1, maybe=0.3, perhaps=0.4)
SHUT, FOUND = "The council shut the bridge.", "Engineers found cracks."
WRONG_COST, WRONG_BUSES = "Repairs will cost 90,000 pounds.", "Buses will never use the ring road."


def marked(*texts, article=ARTICLE, style=None, max_words=None, **settings):
    """The summary, with an exclamation mark before each unsupported sentence."""
    summary = summarizer(*texts, check=CHECK, **settings).summarize(article, style, max_words=max_words)
    assert summary.summary == " ".join(each.text for each in summary.sentences)
    assert summary.supported == all(each.supported for each in summary.sentences)
    return " ".join("!" * (not each.supported) + each.text for each in summary.sentences)


def test_support_comes_first_and_the_register_second():
    texts = ["We had cracks.", "We never acquired cracks.", "We got 17 cracks.", "We obtained cracks."]
    assert [marked(*texts, style=style) for style in ("formal", "informal")] == [texts[3], texts[0]]
    unchecked = summarizer(*texts).summarize_many([ARTICLE], "all")
    assert [each.summary for each in unchecked] == [texts[1], texts[0], texts[2]]


def test_of_doubtful_candidates_the_least_doubtful_is_taken():
    texts = [f"Buses will {word} use the ring road." for word in ("never", "perhaps", "maybe")]
    assert marked(*texts) == f"!{texts[1]}"


def test_a_rewording_that_loses_support_is_undone():
    def formal(check):
        return summarizer("Buses don't cross.", reword="fitting", check=check).summarize(ARTICLE, "formal")

    assert formal(checker()).summary == "Buses do not cross."
    assert formal(checker(**{"do not": 0.4})).summary == "Buses don't cross."


def test_a_failing_sentence_gives_way_to_another_candidates_about_the_same_passage():
    other = f"The council never shut the bridge. {WRONG_BUSES} {FOUND} Repairs will take six weeks."
    assert marked(f"{SHUT} {WRONG_COST}", other) == f"{SHUT} Repairs will take six weeks."


def test_a_borrowed_sentence_cannot_open_the_summary_with_a_pronoun():
    other = f"The council never shut the bridge. {WRONG_BUSES} They will cost 40,000 pounds."
    assert marked(WRONG_COST, other) == COST


@pytest.mark.parametrize(
    ("swaps", "expected"),
    [
        (None, COST),
        ({"take": "require"}, "Repairs will cost 40,000 pounds and require six weeks."),
        ({"take": "never take"}, COST),
        ({"six": "five"}, COST),
    ],
)
def test_a_wrong_sentence_gives_way_to_its_evidence_restyled_if_that_is_safe(swaps, expected):
    summary = summarizer(f"{SHUT} {WRONG_COST}", check=CHECK, swaps=swaps).summarize(ARTICLE, "formal")
    assert (summary.summary, summary.supported) == (f"{SHUT} {expected}", True)
    assert summary.sentences[1].quote == COST


def test_evidence_that_opens_with_a_pronoun_brings_the_sentence_before():
    article = f"{ARTICLE} She promised a refund of their rent."
    found = marked(f"{SHUT} Voss promised a refund of 70 pounds.", article=article)
    assert found == f"{SHUT} {PASSAGES[4]} She promised a refund of their rent."


@pytest.mark.parametrize(
    "passage",
    [
        "Will the ferry run at night this year?",
        '"The ferry will run at night this year."',
        "The ferry will run.",
        "\n\n# The ferry will run at night this year",
    ],
)
def test_a_wrong_sentence_is_dropped_if_its_evidence_cannot_stand_alone(passage):
    assert marked(f"{SHUT} The ferry will never run at night.", article=f"{ARTICLE} {passage}") == SHUT


@pytest.mark.parametrize("text", [f"{COST} {WRONG_COST}", f"{WRONG_COST} {COST}"])
def test_a_wrong_sentence_is_dropped_if_its_passage_is_told_already(text):
    assert marked(text) == COST


def test_two_wrong_sentences_about_one_passage_give_it_once():
    assert marked(f"{WRONG_COST} Repairs will never take six weeks.") == COST


def test_a_merely_doubtful_sentence_is_kept_and_marked():
    assert marked(f"{SHUT} Buses will maybe use the road.") == f"{SHUT} !Buses will maybe use the road."


def test_a_wrong_sentence_is_kept_and_marked_if_the_next_leans_on_it():
    found = marked(f"{CRACKS} Engineers never found deep cracks. They closed the bridge.")
    assert found == f"{CRACKS} !Engineers never found deep cracks. They closed the bridge."


def test_the_only_sentence_is_kept_and_marked_if_its_evidence_does_not_fit():
    assert marked(WRONG_COST, max_words=8) == f"!{WRONG_COST}"
    assert marked(WRONG_COST, max_words=9) == COST


def test_mending_does_not_pass_the_limit():
    assert marked(f"{CLOSED} {WRONG_BUSES}", max_words=18) == f"{CLOSED} {BUSES}"
    assert marked(f"{CLOSED} {WRONG_BUSES}", max_words=17) == CLOSED


INVENTED = {
    "council": "Okafor Trust",
    "Voss": "Lindqvist",
    "40,000": "75,000",
    "six": "19",
    "Monday": "Sunday",
}
CHAT = "\n".join(
    f"{'Ana Ruiz' if at % 2 else 'Raj'}: {text} I think {text[0].lower()}{text[1:]}"
    for at, text in enumerate(PASSAGES[:4])
)
REPORT = "\n\n".join(ARTICLE.replace("the ", f"the {number}th ") for number in range(4, 12))


@pytest.mark.parametrize("seed", range(60))
def test_nothing_invented_goes_unmarked_and_no_limit_is_passed(seed):
    """The entailment model believes everything, and both generators invent."""
    rng = random.Random(seed)

    def sentence():
        text = rng.choice([*PASSAGES, "I don't know the cost.", "It isn't open on Monday."])
        old = rng.choice(list(INVENTED))
        return (
            text.replace(old, INVENTED[old]) if rng.random() < 0.8 else f"Lindqvist said 19 left, and {text}"
        )

    def hypotheses(prompt):
        return [" ".join(sentence() for _ in range(rng.randint(1, 4))) for _ in range(rng.randint(1, 4))]

    loaded = summarizer(
        hypotheses,
        check=checker(),
        swaps=rng.choice([INVENTED, {"will": "are now going to"}]),
        reword=rng.choice(["fitting", "blind"]),
        ended=rng.random() < 0.8,
    )
    source = rng.choice([ARTICLE, CHAT, REPORT, f"{CLOSED} {COST}"])
    limit = rng.choice([None, rng.randint(1, 12), rng.randint(12, 40), 150])
    for summary in loaded.summarize_many([source], "all", max_words=limit):
        assert 0 < len(summary.summary.split()) <= (limit or 1000)
        assert summary.summary == " ".join(each.text for each in summary.sentences)
        for each in summary.sentences:
            assert each.quote == source[slice(*each.evidence)] != ""
            assert each.supported == (each.support >= 0.5) == (each.reason is None)
            if any(word in each.text for word in ("Okafor", "Lindqvist", "75,000", "19", "Sunday")):
                assert not (each.supported or summary.supported)
