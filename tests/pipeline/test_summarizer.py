import pytest
from scripted import ARTICLE, summarizer

import sumtone
from sumtone import Summarizer, SumtoneError


def test_re_ranking_takes_the_highest_for_formal_the_lowest_for_informal_and_the_likeliest_for_neutral():
    texts = ["We had it.", "We obtained it.", "We got it.", "We acquired it."]

    def chosen(rerank):
        found = summarizer(*texts, rerank=rerank).summarize_many([ARTICLE], "all")
        return [
            (summary.formality, texts.index(summary.summary), summary.formality_score) for summary in found
        ]

    assert chosen(4) == [("formal", 3, 2), ("neutral", 0, 0), ("informal", 2, -1)]
    assert chosen(2) == [("formal", 1, 1), ("neutral", 0, 0), ("informal", 0, 0)]


@pytest.mark.parametrize(
    ("text", "ended", "max_words", "expected"),
    [
        ("It rained. We left at", False, None, "It rained."),
        ("It rained. We left", True, None, "It rained. We left."),
        ('It rained. He said "Go."', True, None, 'It rained. He said "Go."'),
        ("It rained. It rained. We left.", True, None, "It rained. We left."),
        ("Dr. Li left early. We stayed on. Fine.", True, 6, "Dr. Li left early."),
        ("Dr. Li left early. We stayed on. Fine.", True, 7, "Dr. Li left early. We stayed on."),
    ],
)
def test_a_summary_ends_on_a_whole_sentence_within_the_limit(text, ended, max_words, expected):
    summary = summarizer(text, ended=ended).summarize(ARTICLE, max_words=max_words)
    assert (summary.summary, summary.warnings) == (expected, [])


def test_a_less_likely_summary_that_fits_beats_a_cut_one():
    assert (
        summarizer("It rained all day long.", "It rained.").summarize(ARTICLE, max_words=3).summary
        == "It rained."
    )


def test_a_sentence_is_not_ended_before_its_verb():
    text = "According to Pew, 80% of users have sought health advice online this year."
    summary = summarizer(text).summarize(ARTICLE, max_words=10)
    assert summary.summary == "According to Pew, 80% of users have sought health advice."


def test_an_overlong_first_sentence_ends_where_the_model_expects_a_stop():
    text = "The board met on Monday, and then moved to close the branch for good."
    summary = summarizer(text, dislikes=["moved."]).summarize(ARTICLE, max_words=9)
    assert summary.summary == "The board met on Monday."
    assert "ended early" in summary.warnings[0]


@pytest.mark.parametrize("max_words", range(1, 22))
@pytest.mark.parametrize("reword", ["fitting", "blind"])
def test_no_limit_is_ever_exceeded(max_words, reword):
    text = "They didn't say \"it is on hold, for now\" (in March), so we don't know. It isn't over."
    summary = summarizer(text, reword=reword).summarize(ARTICLE, "formal", max_words=max_words).summary
    assert 0 < len(summary.split()) <= max_words
    assert summary.endswith(".")


def test_rewording_follows_the_register_and_asks_the_model():
    def written(style, **settings):
        return summarizer("We don't know.", reword="fitting", **settings).summarize(ARTICLE, style).summary

    assert written("formal") == "We do not know."
    assert written("neutral") == written("formal", dislikes=["do not"]) == "We don't know."


def test_text_past_the_window_gets_a_warning():
    (warning,) = summarizer("Fine.", read=30).summarize(ARTICLE).warnings
    assert "first 30 of 46 chosen words" in warning


def test_a_model_that_writes_nothing_gets_a_warning():
    summary = summarizer("").summarize(ARTICLE)
    assert (summary.summary, summary.warnings) == ("", ["the model wrote nothing; it may need more training"])


def test_many_summaries_keep_their_order_across_batches():
    texts = [f"Note {number}." if number % 3 else ARTICLE for number in range(40)]
    found = summarizer("Long.").summarize_many(iter(texts))
    assert [(each.id, each.summary) for each in found] == [
        (n, f"Note {n}." if n % 3 else "Long.") for n in range(40)
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.summarize(" \n"), "is empty"),
        (lambda s: s.summarize(b"text"), "is bytes"),
        (lambda s: s.summarize(ARTICLE, "casual"), "choose formal, neutral, informal"),
        (lambda s: s.summarize(ARTICLE, "all"), "call summarize_many"),
        (lambda s: s.summarize(ARTICLE, max_words=0), "positive max_words"),
        (lambda s: s.summarize_many(ARTICLE), "a list of texts"),
        (lambda s: Summarizer.load(reword="wild"), "choose fitting"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(SumtoneError, match=message):
        call(summarizer("Fine."))


def test_every_public_name_exists():
    assert [getattr(sumtone, name).__name__ for name in sumtone.__all__] == sumtone.__all__
