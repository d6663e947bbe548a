"""How much a text repeats itself."""

from sumtone.text.words import words


def repetition(text: str) -> float:
    """The share of words that double the word before, or end a three-word phrase that was used already."""
    tokens = words(text)
    seen: set[tuple[str, ...]] = set()
    repeats = 0
    for index in range(1, len(tokens)):
        phrase = tuple(tokens[max(index - 2, 0) : index + 1])
        repeats += tokens[index] == tokens[index - 1] or phrase in seen
        seen.add(phrase)
    return repeats / max(len(tokens), 1)
