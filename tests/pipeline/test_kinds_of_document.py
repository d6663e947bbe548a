"""Summaries of the documents people have: wrapped, very short, very long, and mail."""

import textwrap

import pytest
from scripted import ARTICLE, COST, LEXICON, PASSAGES, STYLES, Literal, Scripted, checker, summarizer

from sumtone import Summarizer
from sumtone.pipeline.length import trimmed
from sumtone.pipeline.register import Dial
from sumtone.scorers.support import Checker
from sumtone.text.sentences import split_sentences

HEADER = "From: Mei Tanaka <mei@example.com>\nTo: Raj Patel <raj@example.com>\nSubject: Bridge\n\n"
THREAD = (
    "Ana: The audit meeting is on Friday.\n"
    f"Raj: {' '.join(PASSAGES[1:])}\n"
    "Ana: The audit meeting has moved to Monday.\n"
    "Raj: I will bring the ledgers.\n"
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("width", [40, 57, 72, 999])
def test_evidence_points_into_the_text_as_it_was_given(line_end, width):
    source = line_end.join(["", "# Café 🌉 news", "", *textwrap.wrap(ARTICLE, width)])
    summary = summarizer("Voss apologised. Repairs will take six weeks.", check=checker()).summarize(source)
    starts, ends = map(source.index, ("Irena", "Repairs")), (len(source), source.index("weeks.") + 6)
    assert [each.evidence for each in summary.sentences] == [
        [*span] for span in zip(starts, ends, strict=True)
    ]
    assert [each.quote.split() for each in summary.sentences] == [PASSAGES[4].split(), COST.split()]
    assert [each.page for each in summary.sentences] == [None, None]


def test_the_model_does_not_read_a_stale_sentence():
    generator = Scripted(["Fine."])
    Summarizer(generator, Dial(STYLES, LEXICON)).summarize(THREAD)
    (prompt,) = generator.prompts
    assert "moved to Monday" in prompt.article
    assert "Friday" not in prompt.article


def test_a_stale_sentence_gives_way_to_the_one_that_overruled_it():
    summary = summarizer("The audit meeting is on Friday.", check=Checker(Literal())).summarize(THREAD)
    assert (summary.summary, summary.supported) == ("Ana: The audit meeting has moved to Monday.", True)


@pytest.mark.parametrize("check", [None, checker()])
@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        (
            f"{HEADER}{ARTICLE} I need the ledgers. I have booked a room.",
            "I need the ledgers. I have booked a room.",
            "Mei Tanaka needs the ledgers. Mei has booked a room.",
        ),
        (f"{HEADER}I need the ledgers.", "Unused.", "Mei Tanaka needs the ledgers."),
        (THREAD, "I will bring the ledgers.", "Raj will bring the ledgers."),
        (f"{ARTICLE} I need the ledgers.", "I need the ledgers.", "I need the ledgers."),
    ],
    ids=["mail", "short mail", "chat", "nobody"],
)
def test_a_known_speaker_is_named(source, written, expected, check):
    summary = summarizer(written, check=check).summarize(source)
    assert (summary.summary, summary.supported) == (expected, True if check else None)


@pytest.mark.parametrize(
    ("swaps", "expected"),
    [
        (None, "Lunch got moved to noon."),
        ({"got": "was"}, "Lunch was moved to noon."),
        ({"got": "has been"}, "Lunch got moved to noon."),
    ],
)
def test_a_short_text_is_restyled_only_if_it_does_not_grow(swaps, expected):
    loaded = summarizer("Invented.", check=checker(), swaps=swaps)
    summary = loaded.summarize("Lunch got moved\nto noon.", "formal")
    assert (summary.summary, summary.sentences[0].evidence) == (expected, [0, 24])
    assert "too short" in summary.warnings[0]


@pytest.mark.parametrize(("too_short", "written"), [(46, True), (47, False)])
def test_the_model_writes_only_from_enough_text(too_short, written):
    loaded = Summarizer(Scripted(["Invented."]), Dial(STYLES, LEXICON), too_short=too_short)
    assert loaded.summarize(ARTICLE).summary == ("Invented." if written else ARTICLE)


@pytest.mark.parametrize("max_words", [None, 30, 15])
def test_a_short_text_that_does_not_fit_keeps_its_request_and_its_order(max_words):
    request = "Please send me your claims by Friday."
    passages = [*PASSAGES, "The river was high for most of the spring.", request]
    loaded = Summarizer(Scripted(["Invented."]), Dial(STYLES, LEXICON), too_short=100)
    kept = split_sentences(loaded.summarize(" ".join(passages), max_words=max_words).summary)
    assert request in kept
    assert kept == [each for each in passages if each in kept]
    assert len(" ".join(kept).split()) <= (max_words or 50)


@pytest.mark.parametrize("max_words", [None, 20])
def test_a_short_thread_keeps_what_overruled_an_earlier_message(max_words):
    thread = f"Raj: {ARTICLE} I will sign the contract on Friday.\nAna: Raj, do not sign.\nRaj: I see."
    loaded = Summarizer(Scripted(["Invented."]), Dial(STYLES, LEXICON), too_short=100)
    assert "Ana: Raj, do not sign." in loaded.summarize(thread, max_words=max_words).summary


def test_a_speaker_is_labelled_once_a_turn():
    chat = "Ana: Lunch moved. Can you come?\nRaj: Fine. You bring cups.\nAna: Good."
    assert summarizer("Unused.").summarize(chat).summary == chat.replace("\n", " ")


def test_a_rewrite_that_loses_who_asked_is_not_used():
    loaded = summarizer("Unused.", swaps={"send me": "submit"})
    summary = loaded.summarize(f"{HEADER}Please send me the ledgers.", "formal")
    assert summary.summary == "Please send Mei Tanaka the ledgers."


def test_a_short_foreign_text_is_not_restyled():
    text = "Die Arbeiten an der alten Brücke sollen im Juni beginnen und etwa zwei Jahre dauern."
    assert summarizer("Unused.", swaps={"beginnen": "start"}).summarize(text, "informal").summary == text


def test_a_tables_row_is_not_restyled():
    table = "Sales got better.\n\n| Shop | Asked | Got |\n|---|---|---|\n| Leeds | 40 | 43 |"
    summary = summarizer("Unused.", swaps={"got": "became", "Got": "Had"}).summarize(table, "formal")
    assert summary.summary == "Sales became better. Shop: Leeds; Asked: 40; Got: 43."


@pytest.mark.parametrize(
    "source",
    [
        "Yes",
        "# Lunch",
        "Bring:\n- cups\n- plates",
        "Ana: Lunch moved. Room four. Bring cups.\nRaj: Fine. Will do.\nAna: Good.",
        "The gate is shut. " * 300,
    ],
    ids=["word", "heading", "list", "chat", "repeats"],
)
def test_a_short_text_never_grows(source):
    loaded = summarizer("Invented.", check=checker(), swaps={".": " indeed."})
    for summary in loaded.summarize_many([source], "all"):
        assert 0 < len(summary.summary.split()) <= min(len(source.split()), 40)
        assert "Invented" not in summary.summary


def test_a_short_chat_keeps_the_same_answer_to_another_question():
    source = "Ana: Is it built?\nRaj: Yes.\nAna: Is it tested?\nRaj: Yes."
    summary = summarizer("Invented.", check=checker()).summarize(source)
    assert summary.summary == " ".join(source.split())
    assert [each.evidence[0] for each in summary.sentences] == [5, 23, 33, 52]


def test_a_long_document_is_summarized_in_sections_and_the_limit_sets_the_length():
    things = ["pump", "valve", "meter", "cable", "roof", "gate", "boiler"]
    sentences = [
        f"Crew {n} painted the {things[n % 7]} beside the old north {things[n % 5]}." for n in range(500)
    ]
    sentences[470] = decision = "The board has decided to close the depot by 30 June."
    source = "\r\n\r\n".join(" ".join(sentences[at : at + 5]) for at in range(0, 500, 5))
    loaded = summarizer(lambda prompt: [" ".join(split_sentences(prompt.article)[:5])], check=checker())
    for limit, fewest, most in (None, 150, 151), (15, 10, 15), (100, 90, 100), (300, 290, 300):
        summary = loaded.summarize(source, max_words=limit)
        assert fewest <= len(summary.summary.split()) <= most
        assert decision in summary.summary
        assert all(source[slice(*each.evidence)] == each.text for each in summary.sentences)


def test_a_sentence_that_two_sections_give_is_said_once():
    source = " ".join(f"Crew {number} painted one more fence beside the north gate." for number in range(40))
    assert summarizer("Crews painted.").summarize(source, max_words=150).summary == "Crews painted."


@pytest.mark.parametrize(
    ("limit", "expected"), [(None, "abcdef"), (12, "abcdef"), (11, "abdef"), (8, "abde"), (4, "ad"), (1, "a")]
)
def test_trimming_takes_from_the_longest_section_and_then_the_last(limit, expected):
    sections = [["a 1", "b 2", "c 3"], [], ["d 1"], ["e 1", "f 2"]]
    assert "".join(sentence[0] for sentence in trimmed(sections, limit)) == expected
