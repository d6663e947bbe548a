"""The typical error of an abstractive summarizer: one sentence's opening with another's ending."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sumtone.training import corruption_words as words
from sumtone.training.corruption_source import Source, capitalised, stems
from sumtone.training.corruption_words import either

_SUBJECT = re.compile(
    r"((?:[\w.'’-]+ ){0,6}?[\w.'’-]+)(?:, (?:\d\d|(?:an?|the|who) [^,]+),)? " rf"(?={words.FINITE})"
)
_NO_SUBJECT = re.compile(
    rf"(?i){words.LINKS}|{words.NEGATIVE}|['’](?:s|m|re|ve|ll|d)$|\w\w(?:ly|ing)$|{words.DETERMINERS}$|\bof$|"
    + either("other also now then still just on at for with by from I we you it they")
)
_LEAD_IN = re.compile(
    r"^(?:.{0,40}\(CNN\)[ -]*|(?:But|And|So|Then),? "
    r"|(?:In|On|At|Last|Earlier|Later|Meanwhile|However|Yesterday|Today)\b[^,]{0,25}, )"
)
_TAIL = re.compile(r"(?:, (?:but|so|which|while|according to) |, [^,]+ (?:said|says|reported)\b| -- |; ).*")
# Subjects of these sorts cannot be the same party, yet take the same verbs.
_UNLIKE = ({"I", "relation"}, {"I", "third"}, {"I", "person"}, {"person", "group"}, {"third", "group"})
_GROUPS = re.compile(
    "(?i)"
    + either("""police authorities investigators prosecutors protesters residents witnesses doctors rebels
    troops soldiers officers firefighters researchers students fans militants critics""")
    + "$"
)
_TRAILING = re.compile(r" (after|during|while|following|before|because|when|despite) ([^,;:]+)[.!]$")
_UNTIDY = re.compile(r"[\"“”()\[\]*:;?!/_~]|--|—|\.\.|\s\s|\s[,.]|\b(?:i|u|you|your|im|dont)\b|\b[A-Z]{4,}\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|us)\b")
_BACKWARD = re.compile(
    either("then also too it this that these those them there such same other another either so")
)
_PARTY_GROUP = {party: index for index, group in enumerate(words.PARTIES) for party in group}
_PARTICIPLE_FIRST = re.compile(
    rf"{words.PAST_VERBS}(?<!had)(?<!said)(?: by\b|(?: (?!{words.LINKS})[\w'-]+){{0,8}} {words.AUXILIARIES})"
)
# One thing's active verb seldom makes sense of another.
_PASSIVE = re.compile(r"(?:is|are|was|were|will be|ha(?:s|ve|d) been) (?:\w+ed|\w+en|made|held|sent|found)\b")
_NUMBER_FREE = re.compile(rf"(?!was|were)(?:{words.PAST_VERBS}|{words.MODALS})")


def fused(sentence: str, source: Source) -> Iterator[str]:
    own = stems(sentence)
    evidence = source.evidence(sentence)
    unrelated = [
        other
        for other, other_stems in zip(source.sentences, source.stems, strict=True)
        if other not in evidence and len(own & other_stems) <= 2 and other.endswith(".")
    ]
    # A phrase that is moved is a weaker error than a predicate, so it is the fallback.
    yield from list(_predicates(sentence, source, unrelated)) or _phrases(sentence, evidence, unrelated)


def _predicates(sentence: str, source: Source, unrelated: list[str]) -> Iterator[str]:
    if not (split := _split(sentence)) or not (sort := _sort(split[0], source)):
        return
    subject, own_predicate = split
    # Keeping the first of two verbs leaves the error as long as the sentence, and half true.
    second_verb = re.search(rf" and (?={words.FINITE})", own_predicate)
    opening = sentence[: len(sentence) - len(own_predicate)]
    if second_verb and not re.search(
        rf",|{words.LINKS}(?<!to)|said|says", own_predicate[: second_verb.start()]
    ):
        opening += own_predicate[: second_verb.end()]
    for other in unrelated:
        if not (split := _split(_trimmed(other))):
            continue
        other_subject, predicate = split
        other_sort = _sort(other_subject, source)
        if not other_sort or not _fits(predicate, sentence) or stems(subject) & stems(other):
            continue
        if sort in ("thing", "things") and not _PASSIVE.match(predicate):
            continue
        # The "I" of the source may be the very person whom the summary names.
        if other_sort == "I" and sort != "relation":
            continue
        alike = sort == other_sort and _distinct(subject, other_subject, sort, source)
        if alike or ({sort, other_sort} in _UNLIKE and _suits_anyone(predicate)):
            yield opening + predicate


def _suits_anyone(predicate: str) -> bool:
    """Whether a predicate's verb and pronouns leave the person and number of its subject open."""
    tied = either(
        "he she him his her they their them I me my we our \\w+self \\w+selves said told should am are have"
    )
    return bool(_NUMBER_FREE.match(predicate)) and not re.search(tied, predicate)


@lru_cache(maxsize=1024)
def _trimmed(sentence: str) -> str:
    """A source sentence's main clause, without dateline, opening adverbial or closing attribution."""
    sentence = _LEAD_IN.sub("", sentence)
    return capitalised(_TAIL.sub(".", sentence))


def _phrases(sentence: str, evidence: str, unrelated: list[str]) -> Iterator[str]:
    for link, start, phrase in _endings(sentence):
        opening = sentence[:start]
        if len(opening.split()) < 6 or opening.count('"') % 2:
            continue
        for other in unrelated:
            for other_link, _, new in _endings(other):
                if other_link != link or _shape(new) != _shape(phrase) or not _shape(new):
                    continue
                if (
                    _fits(new, sentence)
                    and len(stems(new)) > 1
                    and not stems(new) & stems(sentence + evidence)
                ):
                    yield f"{opening} {link} {new}."


@lru_cache(maxsize=1024)
def _endings(sentence: str) -> tuple[tuple[str, int, str], ...]:
    """Each phrase that runs to the end of the sentence: its first word, its offset and its other words."""
    found = (_TRAILING.match(sentence, space.start()) for space in re.finditer(" ", sentence[:500]))
    return tuple((ending[1], ending.start(), ending[2]) for ending in found if ending)


def _shape(phrase: str) -> str | None:
    if re.match(words.CLAUSE, phrase):
        return "clause"
    if re.search(rf"{words.FINITE}|{words.LINKS}|['’](?:s|ll|re) \w+ing", phrase):
        return None
    if re.match(r"[a-z]+ing\b", phrase):
        return "gerund"
    return "noun" if re.match(words.DETERMINERS, phrase) else None


@lru_cache(maxsize=1024)
def _split(sentence: str) -> tuple[str, str] | None:
    """Subject and predicate, where the sentence opens with a plain subject."""
    found = _SUBJECT.match(sentence)
    if not found or (found[1] != "I" and _NO_SUBJECT.search(found[1])):
        return None
    predicate = sentence[found.end() :]
    # In "the figures released on Monday show", the first verb belongs to the subject.
    if _PARTICIPLE_FIRST.match(predicate):
        return None
    return found[1], predicate


def _sort(subject: str, source: Source) -> str | None:
    if subject in ("I", "He", "She"):
        return "I" if subject == "I" else "third"
    if _GROUPS.search(subject):
        return "group"
    names = source.names(subject)
    if (
        names
        and names[-1][1] == len(subject)
        and (names[-1][0] == 0 or source.sorts[names[-1][2]] == "person")
    ):
        return source.sorts[names[-1][2]]
    last = subject.split()[-1]
    if subject.startswith("My ") and last in _PARTY_GROUP:
        return "relation"
    if (
        re.match("(?:The|An?) ", subject)
        and not re.search(" (?:of|in) ", subject)
        and last.islower()
        and last not in _PARTY_GROUP
    ):
        return "things" if re.search(r"[^sui]s$|people|men$|children", last) else "thing"
    return None


def _distinct(subject: str, other: str, sort: str, source: Source) -> bool:
    if sort in ("I", "third", "group"):
        return {subject, other} == {"He", "She"}
    if sort == "relation":
        return _PARTY_GROUP[subject.split()[-1]] != _PARTY_GROUP[other.split()[-1]]
    if sort in ("thing", "things"):
        # A summary's own word for something may be a synonym of the other subject.
        return subject.split()[-1] in source.lowercase
    return not source.together(source.names(subject)[-1][2], source.names(other)[-1][2])


def _fits(graft: str, sentence: str) -> bool:
    """Whether words of the source could pass for the summary's own."""
    return (
        5 <= len(graft.split()) <= 24
        and not _UNTIDY.search(graft)
        and not re.search(r", [\w ]+ (?:said|says|reported)\b|\bsaid\.|CNN", graft)
        and not _BACKWARD.search(" ".join(graft.split()[:4]))
        and all(
            re.search(mark, sentence) or not re.search(mark, graft)
            for mark in (words.CONTRACTION, _FIRST_PERSON.pattern)
        )
    )
