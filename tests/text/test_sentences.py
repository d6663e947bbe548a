import random

import pytest

from sumtone.text.sentences import sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Li et al. met in room no. 5, e.g. on Monday.", "They left."],
        ["It cost $3.5 m in the U.S. last year.", "Why?", "Nobody knows!"],
        ["😀 Hi there.", "Привет мир.", "Lone \ud83d surrogate."],
        ["1. Call the bank.", "2. Pay J. K. Rowling."],
        ["mr. smith said `` no .", "i will not . ''", "he left ."],
        ['"I was tired.', '"I am well now."'],
        ["He paused . . . and went on."],
        ["word " * 3000 + "end"],
        [],
    ],
    ids=[
        "abbreviations",
        "marks",
        "scripts",
        "list",
        "tokenised",
        "open quote",
        "ellipsis",
        "no stop",
        "empty",
    ],
)
def test_joined_sentences_split_again(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_line_break_ends_a_sentence_and_offsets_skip_space():
    assert sentence_spans("  A title\r\n\n One.  Two. ") == [(2, 9), (13, 17), (19, 23)]


def test_sentences_cover_all_but_space_in_order():
    rng = random.Random(0)
    parts = ["Dr.", "word", "Word", ".", "!", '"', "''", "(", ")", "1.", "é😀", "。", "\n", " ", " ", " "]
    for _ in range(500):
        text = "".join(rng.choices(parts, k=25))
        assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
