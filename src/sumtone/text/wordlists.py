"""Lists of words, one a line."""

from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.text.files import display_name, read_lines
from sumtone.text.words import words


def read_entries(path: Path) -> list[tuple[int, str]]:
    """The numbered lines that are neither blank nor `#` comments."""
    lines = enumerate((line.strip() for line in read_lines(path)), start=1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def read_word_list(path: Path) -> list[str]:
    """A file's distinct words in lower case. Phrases are left out, since a lexicon scores single words."""
    tokens = (words(line) for _, line in read_entries(path))
    listed = list(dict.fromkeys(found[0] for found in tokens if len(found) == 1))
    if not listed:
        raise SumtoneError(f"{display_name(path)} lists no words; give one word a line")
    return listed


def read_spellings(path: Path) -> set[str]:
    """A spelling list's entries in their own case, which tells names from other words."""
    spellings = {line for _, line in read_entries(path)}
    if not spellings:
        raise SumtoneError(f"{display_name(path)} lists no words; give one word a line")
    return spellings
