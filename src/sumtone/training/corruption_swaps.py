"""Corruptions that put the wrong name, number or pronoun in a sentence. Each yields all its candidates."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from sumtone.training import corruption_words as words
from sumtone.training.corruption_source import Source, capitalised, splice
from sumtone.training.corruption_words import either

_MONTH = either(" ".join(words.MONTHS))
_FIGURE = re.compile(
    r"(?<![\w.,:/#$£€'’-])"
    rf"(?:(?P<weekday>{either(' '.join(words.WEEKDAYS))})|(?P<month>(?!May [a-zI]){_MONTH})"
    r"|(?P<time>\d\d?:\d\d)|(?P<ordinal>\d\d?(?:st|nd|rd|th))|(?P<year>(?:1\d|20)\d\d)"
    r"|(?P<amount>[$£€]?\d+(?:,\d{3})*(?:\.\d+)?(?: [mb]illion)?)"
    rf"|(?P<word>(?i:{either(' '.join(words.NUMBER_WORDS[2:]))})))"
    r"(?![\w/]|[.,:-]\d|-(?!year|month|week|day|hour))"
)
_FLOOR = re.compile(r"(?i)\b(?:more than|over|at least|above|exceed\w*|after|since) $")
_CEILING = re.compile(r"(?i)\b(?:(?:less|fewer) than|under|up to|within|below|before|by) $")
_ROUGHLY = re.compile(r"(?i)\b(?:about|around|approximately|roughly|nearly|almost|some|like) $")
_MUTUAL = re.compile(
    either("""with met meet meets married marry dating between versus vs against both together alongside
    face faces play plays drew joined joins border borders""")
)
_PARTY = re.compile(
    rf"\b(?:[Tt]he|[Mm]y|[Oo]ur) ({either(' '.join(sum(words.PARTIES, ())))})"
    rf"(?=[,.;]| {words.FINITE}| {words.LINKS}| {either('for about in on at')}|['’]s)"
)
_PERSONS = {
    "I": ("I", "me", "my", "myself"),
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
    "we": ("we", "us", "our", "ourselves"),
    "they": ("they", "them", "their", "themselves"),
}
_PRONOUNS = {person: re.compile(f"(?i:{either(' '.join(forms))})") for person, forms in _PERSONS.items()}
_GENDERED = re.compile(
    either("""man woman guy girl boy lady \\w*mother mom mum \\w*father dad sister brother son daughter wife
    husband girlfriend boyfriend aunt uncle Mr Mrs Ms""")
)
_EXCHANGES = (
    ("he", "she"),
    ("she", "he"),
    ("I", "he"),
    ("I", "she"),
    ("he", "I"),
    ("she", "I"),
    ("they", "we"),
)
_AGREEING = {" am": " is", " have": " has", " haven't": " hasn't", " don't": " doesn't", "'m": "'s"} | {
    f" {verb}": f" {words.third_person(verb)}" for verb in words.PAST
}
_ANY_PERSON = re.compile(
    rf"'(?:d|ll)\b| (?:{words.PAST_VERBS}|{words.MODALS}|(?:was|did|could|would|wo|ca)n't|was\b)"
)
_AFTER_OBJECT = re.compile(
    rf"[^\w ]|$| (?:{words.DETERMINERS}|{words.LINKS}|\w+ly\b|"
    + either("in on at for with from about of by up out off over back again down away into not I anymore")
    + ")"
)
_BEFORE_OBJECT = re.compile(
    either("let make makes made help helped give gave tell told see saw find found") + " $"
)


class _Figure(NamedTuple):
    start: int
    end: int
    text: str
    sort: str
    value: float


def wrong_name(sentence: str, source: Source) -> Iterator[str]:
    for start, end, name in source.names(sentence):
        for other in stand_ins(name, sentence, source):
            if sentence.count(name) == 1 and not re.match(r"['’] |\. [A-Z]", sentence[end:]):
                yield splice(sentence, start, end, other)


def stand_ins(name: str, sentence: str, source: Source) -> Iterator[str]:
    """The source's other names of this one's sort that would change what the sentence says."""
    sort = source.sorts[name]
    people = [person for person, kind in source.sorts.items() if kind == "person"]
    for other, other_sort in source.sorts.items():
        if other_sort != sort or any(part in sentence for part in other.split()):
            continue
        if sort == "person":
            if (" " in name) != (" " in other) or any(name in full and other in full for full in people):
                continue
        # A place named beside another often contains it, or shares in what is said of it.
        elif other in source.evidence(sentence, 1) or any(name in s and other in s for s in source.sentences):
            continue
        if not source.together(name, other):
            yield other


def wrong_number(sentence: str, source: Source) -> Iterator[str]:
    own = _figures(sentence)
    for figure in own:
        before, after = sentence[: figure.start], sentence[figure.end :]
        for other in _figures(source.text):
            if other.sort != figure.sort or any((other.sort, other.value) == (f.sort, f.value) for f in own):
                continue
            if not _contradicts(figure, other, before, after, source):
                continue
            new = other.text
            if figure.sort in ("count", "age") and (figure.text.isalpha() or new.isalpha()):
                spelt = figure.text.isalpha() and other.value in range(len(words.NUMBER_WORDS))
                new = words.NUMBER_WORDS[int(other.value)] if spelt else f"{other.value:,g}"
            if figure.start or new[0].isalpha() == figure.text[0].isalpha():
                yield splice(sentence, figure.start, figure.end, new)


def _contradicts(figure: _Figure, other: _Figure, before: str, after: str, source: Source) -> bool:
    low, high = sorted((figure.value, other.value))
    if figure.sort not in ("weekday", "month"):
        if (_FLOOR.search(before) and other.value == low) or (
            _CEILING.search(before) and other.value == high
        ):
            return False
        if high < 1.3 * low and figure.sort != "year" and (_ROUGHLY.search(before) or low >= 100):
            return False
    if figure.sort == "count" and high > 12 * low:
        return False
    if re.match(r"(?: and| or| to|,) [$£€]?\d", after) and figure.sort != "day":
        return False
    if re.search(r"\d (?:and|or|to) $", before):
        return False
    return not any(gap in (", ", " and ", " or ") for gap in source.gaps(figure.text, other.text))


@lru_cache(maxsize=64)
def _figures(text: str) -> tuple[_Figure, ...]:
    figures = []
    for found in _FIGURE.finditer(text):
        sort, written = found.lastgroup or "", found[0]
        if sort in ("weekday", "month"):
            value = float((words.WEEKDAYS + words.MONTHS).index(written))
        elif sort == "word":
            value = words.NUMBER_WORDS.index(written.lower())
        else:
            value = float(re.sub(r"[^\d.]", "", written))
            value *= {"million": 1e6, "billion": 1e9}.get(written[-7:], 1)
        if sort in ("word", "amount"):
            before = text[max(0, found.start() - 12) : found.start()]
            sort = _amount_sort(written, before, text[found.end() : found.end() + 12])
        if sort and (value > 1 or sort != "count"):
            figures.append(_Figure(found.start(), found.end(), written, sort, value))
    return tuple(figures)


def _amount_sort(written: str, before: str, after: str) -> str:
    if written[0] in "$£€":
        return written[0]
    if re.match(r"%| per ?cent", after):
        return "percent" if written[0].isdigit() else ""
    if re.search(rf"{_MONTH} $", before) or re.match(rf" {_MONTH}", after):
        return "day" if written.isdigit() else ""
    if re.match(r" ?[ap]\.?m\b", after):
        return "hour" if written.isdigit() else ""
    if re.match(r"[- ]years?[- ]old", after) or (before.endswith(", ") and after.startswith(", ")):
        return "age"
    counted = re.match(r"[ -]([a-z]+)", after)
    if not counted or counted[1] in words.STOPWORDS or re.search(r"\w [A-Z]\w+ $", before):
        return ""
    return "count"


def exchanged_roles(sentence: str, source: Source) -> Iterator[str]:
    parties = [
        (start, end, name, source.sorts[name])
        for start, end, name in source.names(sentence)
        if sentence.count(name) == 1 and source.sorts[name] != "town"
    ]
    parties += [(*found.span(), source.lowered(found[0]), "noun") for found in _PARTY.finditer(sentence)]
    for (start, end, one, sort), (later, last, other, other_sort) in combinations(sorted(parties), 2):
        between = sentence[end:later]
        if sort != other_sort or _MUTUAL.search(between) or (source.together(one, other) and sort != "noun"):
            continue
        if any(one.split()[-1] in group and other.split()[-1] in group for group in words.PARTIES):
            continue
        # A description set off by commas would stay with the wrong party's place.
        if re.match(r", (?:an?|the) ", sentence[last:]) and len(between.split()) < 2:
            continue
        if re.search(rf"{words.FINITE}|['’](?:s|ll) \w+ing", between) and "' " not in sentence:
            yield splice(splice(sentence, later, last, one), start, end, other)


def wrong_pronoun(sentence: str, source: Source) -> Iterator[str]:
    unquoted = re.sub(r'["“][^"“”]*["”]', "", source.text)
    if re.search(r'["“’]|\b(?:US|mine|hers|theirs)\b|[a-z] [A-Z]\w+ I\b', sentence):
        return
    for old, new in _EXCHANGES:
        if not _PRONOUNS[old].search(sentence) or _PRONOUNS[new].search(sentence):
            continue
        # Unless the source has someone else by that pronoun, it could be read as the same person.
        if len(re.findall(rf"(?i)\b{new}\b", unquoted)) < (1 if {old, new} == {"he", "she"} else 2):
            continue
        # A pronoun at odds with its own sentence could be caught without reading the source.
        if not _PRONOUNS[old].match(sentence) and (
            {old, new} != {"he", "she"} or source.names(sentence) or _GENDERED.search(sentence)
        ):
            continue
        if "I" in (old, new) and re.search(r"\b(?:[Ww]e|our|us|and I|I and|-old (?:wo)?man)\b", sentence):
            continue
        if changed := _change_person(sentence, old, new):
            yield changed


def _change_person(sentence: str, old: str, new: str) -> str | None:
    """Every pronoun of one person turned into another's, or None where the grammar is in doubt."""
    agreeing = _AGREEING if old == "I" else {third: first for first, third in _AGREEING.items()}
    if "I" in (old, new):
        # A second verb of the same subject would have to agree as well.
        for verb in re.findall(r"\b(?:and|but)(?: now| still| also)?( [a-z']+)", sentence):
            if verb in agreeing or verb in (" do", " wish", " hope", " seek", " plan", " wonder", " seeks"):
                return None
    for found in reversed(list(_PRONOUNS[old].finditer(sentence))):
        start, end = found.span()
        case = [form.lower() for form in _PERSONS[old]].index(found[0].lower())
        if found[0].lower() == "her" and not _AFTER_OBJECT.match(sentence, end):
            if _BEFORE_OBJECT.search(sentence, 0, start):
                return None
            case = 2
        written = _PERSONS[new][case]
        if case == 0 and "I" in (old, new) and not _ANY_PERSON.match(sentence, end):
            next_word = re.match(r"[ '][a-z']+", sentence[end:])
            if not next_word or next_word[0] not in agreeing:
                return None
            if next_word[0] == "'s" and not re.match(r"'s \w+ing\b", sentence[end:]):
                return None
            written, end = written + agreeing[next_word[0]], end + next_word.end()
        sentence = sentence[:start] + written + sentence[end:]
    return capitalised(sentence)
