"""What a source offers to corrupt a sentence with: its sentences, and its names by sort."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from sumtone.text.sentences import split_sentences
from sumtone.training import corruption_words as words

_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]*(?:(?:-|['’](?=[A-Z]))[^\W\d_]+)*"
_RUN = re.compile(
    rf"(?<![\w.@/'’-]){_CAPITALISED}(?: (?:(?:al|bin|de|van|von)[ -])?{_CAPITALISED})*(?![\w@-])"
)
_TITLE = re.compile(rf"^.*{words.TITLES} ")
_NO_NAME = re.compile(
    rf"{words.INSTITUTIONS}|{words.TITLES}|{words.either(' '.join(words.WEEKDAYS + words.MONTHS))}"
)
_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?) $")
_BEFORE_PERSON = re.compile(
    rf"(?:{words.TITLES}\.?|\b(?:From:|To:|Hi|Dear|Thanks,|named|spokes\w+|wife,?|husband,?|friend,?)) $"
)
_AFTER_PERSON = re.compile(r" (?:said|says|told|wrote|asked|thinks|agreed|wants|will)\b|, (?:\d\d,|who\b)")
_LISTS = {"country": words.COUNTRIES, "state": words.STATES, "nationality": words.NATIONALITIES}
_BETWEEN_LISTED = re.compile(
    r"(?: [A-Z]\w+)?(?:, [A-Z][\w ]{1,20}){0,4}"
    r"(?:,? (?:and|or|&|aka|known as) |, | \(| \"?|/)(?:[A-Z]\w+ )?"
)
_NOT_CONTENT = words.STOPWORDS | {"will"}


@dataclass(frozen=True)
class Source:
    text: str
    sentences: tuple[str, ...]
    stems: tuple[frozenset[str], ...]
    lowercase: frozenset[str]
    sorts: dict[str, str]

    def evidence(self, sentence: str, count: int = 2) -> str:
        """The source sentences that share most words with this one."""
        wanted = stems(sentence)
        ranked = sorted(range(len(self.stems)), key=lambda index: -len(wanted & self.stems[index]))
        return "\n".join(self.sentences[index] for index in ranked[:count])

    def names(self, sentence: str) -> list[tuple[int, int, str]]:
        """Where the sentence has a name of known sort."""
        return [(start, end, name) for start, end, name in _runs(sentence) if name in self.sorts]

    def together(self, first: str, second: str) -> bool:
        """Whether the source gives two names as one party, as members of a list, or as place and region."""
        return bool(
            set(first.split()) & set(second.split())
            or first[:3] == second[:3]
            or any(map(_BETWEEN_LISTED.fullmatch, self.gaps(first, second)))
        )

    def gaps(self, first: str, second: str) -> Iterator[str]:
        """What stands between the two wherever one closely follows the other."""
        for one, other in ((first, second), (second, first)):
            for after in self.text.split(one)[1:]:
                if (length := after.find(other, 0, 120)) >= 0:
                    yield after[:length]

    def lowered(self, clause: str) -> str:
        """The opening of a sentence as it is written in the middle of one."""
        first = re.split(r"\W", clause, maxsplit=1)[0]
        common = first.lower() in words.STOPWORDS or first.lower() in self.lowercase
        return clause[0].lower() + clause[1:] if common and first != "I" else clause


def stems(text: str) -> frozenset[str]:
    return frozenset(word[:5] for word in re.findall(r"\w{3,}", text.lower()) if word not in _NOT_CONTENT)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def splice(sentence: str, start: int, end: int, new: str) -> str:
    """The sentence with a span replaced or, for an empty `new`, removed; capital and a/an follow suit."""
    before, after = sentence[:start], new + sentence[end:]
    if article := re.search(r"\b([Aa])n? $", before):
        vowel = re.match(
            r"(?!eu|uni|us[eu]|uk|one\b)[aeiou]|hour|hon[eo]|8|1[18](?:\d\d)?(?!\d)", after.lower()
        )
        before = before[: article.start()] + article[1] + ("n " if vowel else " ")
    return before + after if before else capitalised(after)


@lru_cache(maxsize=64)
def read_source(text: str) -> Source:
    sentences = tuple(split_sentences(text))
    lowercase = frozenset(re.findall(r"(?<![\w@./-])[a-z]+\b(?![@.]\w)", text))
    return Source(text, sentences, tuple(map(stems, sentences)), lowercase, _sorts(text, lowercase))


def _runs(text: str) -> Iterator[tuple[int, int, str]]:
    """Runs of capitalised words, without an opening function word or title."""
    for run in _RUN.finditer(text):
        name = _TITLE.sub("", run[0])
        first, _, rest = name.partition(" ")
        if first.lower() in words.STOPWORDS:
            name = rest
        if name:
            yield run.end() - len(name), run.end(), name


def _sorts(text: str, lowercase: frozenset[str]) -> dict[str, str]:
    """Each name's sort, where its surroundings show one. The others are left alone."""
    contexts: dict[str, list[tuple[str, str]]] = {}
    for start, end, name in _runs(text):
        contexts.setdefault(name, []).append((text[max(0, start - 20) : start], text[end : end + 12]))
    sorts = {}
    for name, around in contexts.items():
        if listed := [sort for sort, names in _LISTS.items() if name in names]:
            sorts[name] = listed[0]
        elif _is_plain_name(name, lowercase) and (sort := _sort_by_context(around, " " in name)):
            sorts[name] = sort
    for name, around in contexts.items():
        parts = name.split()
        if len(parts) == 2 and _is_plain_name(name, lowercase) and sorts.get(name) != "town":
            short = [part for part in parts if sorts.get(part) == "person"]
            bare = not any(_ARTICLE.search(before) for before, _ in around)
            if bare and (short or sorts.get(name) == "person"):
                sorts[name] = "person"
                sorts.update({part: "person" for part in parts if part in contexts})
    return sorts


def _is_plain_name(name: str, lowercase: frozenset[str]) -> bool:
    parts = name.split()
    return (
        len(parts) <= 2
        and not _NO_NAME.search(name)
        and not any(
            part.isupper()
            or part.endswith(("ians", "cans", "ists", "ics", "ese"))
            or part.removesuffix("s") in words.NATIONALITIES
            or part in words.REGIONS + words.COUNTRIES + words.STATES
            or part.lower() in words.STOPWORDS
            for part in parts
        )
        and not all(part.lower() in lowercase for part in parts)
    )


def _sort_by_context(around: list[tuple[str, str]], full: bool) -> str | None:
    if any(_ARTICLE.search(before) for before, _ in around):
        return None
    turns = sum(after.startswith(": ") and before[-1:] in ("", "\n") for before, after in around)
    located = any(
        re.search(r"\b(?:[Ii]n|near) $", before) and not re.match(r"['’]s| \d", after)
        for before, after in around
    )
    if turns > 1:
        return "person"
    # A capital at the start of a sentence shows nothing.
    if not any(re.search(r"[\w,] $|[A-Z]\w{1,3}\. $|: $", before) for before, _ in around) and not full:
        return None
    if located:
        return "town"
    if any(_BEFORE_PERSON.search(before) or _AFTER_PERSON.match(after) for before, after in around):
        return "person"
    return None
