"""Whether a text is English."""

from sumtone.text.words import words

_SAMPLE_CHARACTERS = 4000
_FEWEST_LETTERS = 30
# Common in English and rare in the other languages of its alphabet, unlike "a", "in", "to" or "was".
_ENGLISH = frozenset(
    """
    about and are be because been but by can could don't from had has have his how i'm if it it's its my
    not our please said she should thanks that the their there they this were what when which who will
    with would you your
    """.split()  # noqa: SIM905
)
_ENGLISH_SHARE = 0.05


def is_foreign(text: str) -> bool:
    """True only if two tests agree: chardet alone misjudges names, and the word list alone terse notes."""
    # From the middle, since mail in any language may open with English headers.
    start = max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    sample = text[start : start + _SAMPLE_CHARACTERS]
    tokens = [token for token in words(sample) if not token.isdigit()]
    letters = "".join(tokens)
    if len(letters) < _FEWEST_LETTERS and (letters.isascii() or len(letters) < _FEWEST_LETTERS / 3):
        return False
    if sum(token in _ENGLISH for token in tokens) >= _ENGLISH_SHARE * len(tokens):
        return False
    import chardet

    return chardet.detect(sample.encode("utf-8", "replace"))["language"] not in ("en", None)
