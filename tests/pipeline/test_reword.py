import pytest

from sumtone.pipeline.replacements import parse_context, replacements
from sumtone.pipeline.reword import MOST_SWAPS, reword, reword_blindly


def indifferent(texts):
    return [0.0] * len(texts)


def never(texts):
    raise AssertionError(f"offered {texts[1:]}")


@pytest.mark.parametrize(
    ("informal", "formal"),
    [
        ("It's a shame that we can't go.", "It is a shame that we cannot go."),
        ("She's been unwell. He'd been away.", "She has been unwell. He had been away."),
        ("I'd like tea, and I'm leaving.", "I would like tea, and I am leaving."),
        ("We met. But it costs about $40.", "We met. However, it costs approximately $40."),
        ("I bought a boat for my dad.", "I purchased a boat for my father."),
        ("A photo of Jo’s van won’t help.", "A photo of Jo’s van will not help."),
        ("A photo was lost.", "A photograph was lost."),
        ("They tried to leave.\n\nPlus,  it rained.", "They attempted to leave.\n\nIn addition,  it rained."),
        ("He said \"I can't\" but didn't stop.", 'He said "I can\'t" but did not stop.'),
    ],
)
def test_swaps_that_fit_both_ways(informal, formal):
    assert reword(informal, "formal", indifferent) == formal
    assert reword(formal, "informal", indifferent) == informal


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An attorney said so.", "A lawyer said so."),
        ("He hired an attorney; however, he lost.", "He hired a lawyer, but he lost."),
        ("She is not going.", "She isn't going."),
    ],
)
def test_informal_swaps(text, expected):
    assert reword(text, "informal", indifferent) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I was so worried, so send him a short email.",
        "The council's plan and John's dog.",
        "She's upset them, and he's no idea.",
        "He'd put it there.",
        "Why don't the buses run?",
        "We talked about 3 problems.",
        "Around 1900 people began to leave.",
        "It was a cry for help.",
        "He asks if it is really safe.",
        "My kid brother saw the kids' room and my mom-to-be.",
        "They run a mom and pop shop.",
        "We saw Don't Look Up with my Mom and The Kids.",
        "We DON'T agree.",
        "He said \"it's a trap. We can't go\" and left.",
        "He said “we can't go and then",
        "He said 'the kids' mom can't go' and left.",
        "Run `it can't fail` or the info() call.",
        "See https://example.org/the/info or the info@example.org list.",
        "```\nif it can't\n```",
        "",
    ],
)
def test_nothing_is_made_formal_here(text):
    assert reword(text, "formal", never) == text


@pytest.mark.parametrize(
    "text",
    [
        "Nobody knows how big it is.",
        "They doubt it, but it is.",
        "He is taller than I am today.",
        "I have a boat. I had lunch.",
        "Jo and I have been away.",
        "He left, but I will tomorrow.",
        "The cost of it is a problem.",
        "The worst part is not knowing.",
        "It is not only cheap but fast.",
        "However hard we try, an approximately 5-mile gap remains.",
        "An attorney general has power of attorney.",
        "The purchase of the purchased goods was prior.",
        "Everything is in order to my mind.",
        "A physician is more than a doctor.",
    ],
)
def test_nothing_is_made_informal_here(text):
    assert reword(text, "informal", never) == text


def test_the_sources_names_and_quotations_stay():
    assert reword("Cops have ended.", "formal", indifferent) == "Police have ended."
    assert reword("Cops have ended.", "formal", never, source="The show Cops is over.") == "Cops have ended."
    slogan = "Fans sang that we can't stop now."
    assert reword(slogan, "formal", never, source='They sang: "Know that we can\'t stop now."') == slogan


def test_each_swap_is_judged_alone_in_one_call():
    calls = []

    def likelihood(texts):
        calls.append(texts)
        return [-10.0, -12.0, -10.5]

    text = "We can't go and won't stay."
    assert reword(text, "formal", likelihood, margin=2) == "We can't go and will not stay."
    assert calls == [[text, "We cannot go and won't stay.", "We can't go and will not stay."]]
    assert reword(text, "formal", likelihood, margin=2.1) == "We cannot go and will not stay."


def test_swaps_are_capped():
    assert reword("We can't go. " * 40, "formal", indifferent).count("cannot") == MOST_SWAPS


def test_blind_replacement_ignores_context():
    assert (
        reword_blindly('So worried about "my kids".', "formal")
        == 'Therefore concerned approximately "my children".'
    )
    assert reword_blindly("Nobody knows how substantial it is.", "informal") == "Nobody knows how big it's."


@pytest.mark.parametrize(
    ("notation", "fits"),
    [
        ("_", True),
        ("^ a _ c $", True),
        ("a ^ _", False),
        ("_ LETTER", True),
        ("_ LETTER!c", False),
        ("!x|y _ !DIGIT", True),
        ("!LETTER _", False),
    ],
)
def test_context_notation(notation, fits):
    classes = {"LETTER": "a MORE", "MORE": "b c", "DIGIT": r"/\d/"}
    assert parse_context(notation, classes).fits(["a", "b", "c"], 1, 2) == fits


def test_no_replacement_is_a_ctrw_pair(shared):
    pairs = (shared / "data/formality/CTRWpairsfull.txt").read_text().lower().split()
    listed = [item for items in replacements("formal").values() for item in items]
    ours = {frozenset((" ".join(item.old).strip(" ,;"), item.new.strip(" ,;"))) for item in listed}
    assert len(ours) > 150
    assert ours.isdisjoint(frozenset(pair.split("/")) for pair in pairs)
