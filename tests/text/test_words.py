import pytest

from sumtone.errors import SumtoneError
from sumtone.text.wordlists import read_spellings, read_word_list
from sumtone.text.words import is_plain_word, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t STOP, they're late!", "don't stop they're late"),
        (
            "I do n't think it 's so ; I ' m gon na go , ca n't wait",
            "i don't think it's so i'm gonna go can't wait",
        ),
        ("the 's' key and the kids' 'best' toys", "the s key and the kids best toys"),
        ("she said 'really' and 'more'", "she said really and more"),
        ("well-known snake_case 4 x86", "well known snake case 4 x86"),
        ("Cafe\u0301 Привет", "café привет"),
        ("... \ud800", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_plain_words_are_lower_case_letters():
    candidates = ["don't", "café", "Cat", "b2b", "42", "'s", "a-b", "a_b", ""]
    assert [word for word in candidates if is_plain_word(word)] == ["don't", "café"]


def test_word_lists_skip_comments_phrases_and_repeats(tmp_path):
    path = tmp_path / "list.txt"
    path.write_bytes("\ufeff# note\r\nHence \r\n\r\nin addition\r\nhence\r\nDon’t\r\n".encode())
    assert read_word_list(path) == ["hence", "don't"]
    assert {"Hence", "hence"} < read_spellings(path)


@pytest.mark.parametrize("read", [read_word_list, read_spellings])
def test_a_list_without_words_is_refused(tmp_path, read):
    (tmp_path / "list.txt").write_text("# only a comment\n")
    with pytest.raises(SumtoneError, match="lists no words"):
        read(tmp_path / "list.txt")
