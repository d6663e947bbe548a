import json
import random

import pytest

from sumtone.pipeline.context import Context
from sumtone.pipeline.cues import KEY, cue_scores
from sumtone.pipeline.duplicates import distinct
from sumtone.pipeline.importance import assess
from sumtone.pipeline.selection import plan
from sumtone.text.passage import Passage, joined
from sumtone.text.reading import read_passages

DECISION = "The board has decided to close the Leeds depot on 30 June."
NOUNS = "pump valve meter cable roof gate boiler van drain lamp fence lift tank duct panel hose".split()  # noqa: SIM905
VERBS = "inspected cleaned painted measured serviced logged tested moved".split()  # noqa: SIM905


def dull(count, seed=0):
    """Distinct sentences of ten words."""
    rng = random.Random(seed)
    return [
        f"Crew {number} {rng.choice(VERBS)} the {rng.choice(NOUNS)} beside the old north {rng.choice(NOUNS)}."
        for number in range(count)
    ]


def prose(texts, a_paragraph=5):
    return [Passage(at, at + 1, text, paragraph=at // a_paragraph) for at, text in enumerate(texts)]


def talk(*turns):
    return [Passage(at, at + 1, text, speaker, at, at) for at, (speaker, text) in enumerate(turns)]


def texts(passages):
    return [passage.text for passage in passages]


def length(section):
    return sum(len(text.split()) for text in texts(section))


def test_nothing_gives_nothing():
    assert plan([], None) == []
    assert assess([]).scores == []


@pytest.mark.parametrize("limit", [None, 15, 75])
def test_a_short_document_is_read_as_written(limit):
    passages = prose([*dull(20), DECISION])
    assert plan(passages, limit) == [passages]


def test_four_hundred_words_are_read_whole():
    passages = prose(dull(40))
    (section,) = plan(passages, None)
    assert sorted(texts(section)) == sorted(texts(passages))


@pytest.mark.parametrize(
    ("words", "limit", "sections"),
    [
        (1500, None, 1),
        (3000, None, 2),
        (6000, None, 3),
        (10_000, None, 4),
        (3000, 15, 1),
        (3000, 100, 2),
        (3000, 300, 6),
        (400, 150, 3),
        (150, 300, 2),
        (130, 300, 1),
    ],
)
def test_sections_follow_the_length_and_the_limit(words, limit, sections):
    planned = plan(prose(dull(words // 10)), limit)
    assert len(planned) == sections
    assert all(70 <= length(section) <= 420 for section in planned)
    assert sum(map(length, planned)) <= 1800


def test_sections_break_between_paragraphs():
    planned = plan(prose(dull(40), a_paragraph=7), 150)
    paragraphs = [{passage.paragraph for passage in section} for section in planned]
    assert sum(map(len, paragraphs)) == 6


@pytest.mark.parametrize("limit", [None, 15, 300])
@pytest.mark.parametrize(
    "point",
    [DECISION, "Please send your claims by Friday.", "We recommend replacing the supplier of our uniforms."],
)
def test_a_point_deep_in_a_dull_report_opens_a_section(point, limit):
    sentences = dull(500)
    sentences[320] = point
    assert point in [section[0].text for section in plan(prose(sentences), limit)]


def test_a_late_point_brings_its_heading_and_its_antecedent():
    body = "\n\n".join(dull(150))
    text = (
        f"{body}\n\n## Northern sites\n\nIrena Voss leads the audit.\n\n"
        f"She has decided to close the depot by 30 June.\n\n## Other work\n\n{body.replace('Crew', 'Team')}"
    )
    assert joined(plan(read_passages(text), 50)[0]).startswith(
        "Northern sites. Irena Voss leads the audit. She has decided to close the depot by 30 June."
    )


def test_the_latest_decision_comes_first():
    chatter = [("Ana" if at % 2 else "Raj", text) for at, text in enumerate(dull(100))]
    old, new = (f"We have decided to launch the new payments service on {day} May." for day in (3, 17))
    (section,) = plan(talk(*chatter[:30], ("Ana", old), *chatter[30:], ("Ana", new)), None)
    assert section[0].text == new


def test_the_point_at_the_end_of_a_bulletin(shared):
    cases = map(json.loads, (shared / "cases/documents.jsonl").read_text(encoding="utf-8").splitlines())
    article = next(case["article"] for case in cases if case["id"] == "point-at-the-end")
    (section,) = plan(read_passages(article), None)
    assert "cancelled the merger" in joined(section[:2])
    assert len(set(texts(section))) == len(section)


def test_a_text_without_sentences_is_read_in_parts():
    endless = Passage(0, 9, " ".join(f"w{number}" for number in range(3000)))
    planned = plan([endless], None)
    assert [70 <= length(section) <= 420 for section in planned] == [True, True]


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_gives_a_bounded_plan_of_its_own_passages(seed):
    rng = random.Random(seed)
    pool = [*dull(200, seed), *[DECISION, "Why?", "But it broke.", "As follows:", "...", "Yes."] * 10]
    passages = [
        Passage(at, at + 1, rng.choice(pool), "AB"[at // 3 % 2], at // 3, at // 3, rng.random() < seed / 11)
        for at in range(rng.choice([1, 12, 60, 300]))
    ]
    limit = rng.choice([None, 15, 120, 300])
    planned = plan(passages, limit)
    assert planned == plan(passages, limit)
    assert planned and all(section and set(section) <= set(passages) for section in planned)
    assert sum(map(length, planned)) <= 1900
    assert all(score >= 0 for score in assess(passages).scores)


@pytest.mark.parametrize(
    ("other", "repeats"),
    [
        ("the launch is on 3 May at -5 degrees!", True),
        ("Again, launch is on 3 May, at -5 degrees.", True),
        ("The launch is on 17 May at -5 degrees.", False),
        ("The launch is not on 3 May at -5 degrees.", False),
        ("The launch is on 3 May at 5 degrees.", False),
        ("The launch is on 3 May at -5 degrees?", False),
    ],
)
def test_only_the_same_statement_is_a_repeat(other, repeats):
    passages = prose(["The launch is on 3 May at -5 degrees.", DECISION, other])
    assert distinct(passages) == (passages[:2] if repeats else passages)


def test_the_same_answer_to_another_question_is_no_repeat():
    passages = talk(("Ana", "Is it built?"), ("Raj", "Yes."), ("Ana", "Is it tested?"), ("Raj", "Yes."))
    assert distinct(passages) == passages


def test_a_statement_made_again_keeps_its_later_place():
    monday, tuesday = (("Ana", f"The audit meeting is on {day}.") for day in ("Monday", "Tuesday"))
    passages = talk(monday, tuesday, monday)
    assert distinct(passages) == passages[1:]


def test_a_question_and_its_answer_need_each_other():
    answer = "The team needs two more weeks to finish the load tests."
    context = Context(talk(("Ana", "How long?"), ("Ana", "Sales keep asking."), ("Raj", answer)))
    assert context.unit(0) == context.unit(2) == {0, 2}


def test_an_item_needs_its_lists_opening():
    passages = read_passages("These bids were rejected:\n\n- Arlo Freight\n- Brill Haulage\n- Cato Lines")
    assert Context(passages).unit(3) == {0, 3}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (DECISION, True),
        ("Timesheets are due by 5 pm.", True),
        ("I need your approval for the lease.", True),
        ("Please find the minutes attached.", False),
        ("The wall was painted by Martin.", False),
        ("It was one of the most important summers of her life.", False),
    ],
)
def test_cues(text, key):
    assert (cue_scores([text])[0] >= KEY) == key


def test_a_wording_used_throughout_is_routine():
    assert max(cue_scores([f"The committee approved invoice {number}." for number in range(40)])) < KEY


def test_the_decision_outranks_its_heading_and_the_small_talk():
    passages = read_passages(f"# Leeds depot\n\nI hope you had a good weekend. {DECISION} Thanks.")
    scores = assess(passages).scores
    assert scores.index(max(scores)) == 2
