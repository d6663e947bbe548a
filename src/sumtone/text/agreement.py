"""Making the verbs that follow "I" agree with a name, or with singular "they"."""

import re

from sumtone.text.first_person import SUBJECTS, Token, opens_sentence, word_at
from sumtone.text.verbs import (
    AUXILIARIES,
    COMMON,
    MODALS,
    NOT_VERBS,
    OF_THE_MIND,
    TENSELESS,
    is_adverb,
    is_past,
    third_person,
)

_CONTRACTED = {"i'm": "am", "im": "am", "i've": "have", "ive": "have", "i'll": "will", "i'd": "would"}
_WITH_THEY = {"am": "are", "was": "were", "wasn't": "weren't"}
_OBJECTS = frozenset(
    ["a", "an", "the", "it", "them", "him", "her", "you", "my", "our", "your", "their", "no"]
)
_NEW_CLAUSE = frozenset(
    """
    because he if it's please she that there they they're unless we we'll we're we've when where whether which
    while who you're
    """.split()  # noqa: SIM905
)
_LINKS = frozenset(["and", "but", "or", "so", ","])
_BEFORE_SUBJECT = _LINKS | {";", "although", "because", "if", "since", "that", "when", "while"}
_NO_VERBS = frozenset(
    """
    about after although before despite how into more over since though until what why without yet
    """.split()  # noqa: SIM905
).union(NOT_VERBS, _NEW_CLAUSE, _OBJECTS, SUBJECTS, AUXILIARIES)


class UnsureError(Exception):
    """The words alone do not settle the grammar."""


def agreeing(tokens: list[Token], index: int, *, they: bool) -> tuple[str, dict[int, str]]:
    """For the subject at `index`: any verb contracted with it, and other verbs' new forms by index."""
    at = _past_adverbs(tokens, index + 1)
    if contracted := _CONTRACTED.get(tokens[index].word, ""):
        following = word_at(tokens, _past_adverbs(tokens, at + (word_at(tokens, at) == "not")))
        verb = (
            "had" if contracted == "would" and (is_past(following) or following == "better") else contracted
        )
        at = index
    else:
        verb = word_at(tokens, at)
        inverted = word_at(tokens, index - 1) in AUXILIARIES and (
            tokens[-1].word == "?" or word_at(tokens, index - 2) in ("", "neither", "nor", "only", "so")
        )
        if inverted:
            raise UnsureError
        if _is_one_of_two(tokens, index, verb):
            return "", {}
        plain = verb[:1].isalpha() and tokens[at].text.islower()
        if (
            not plain
            or verb in NOT_VERBS
            or re.search(r"[aeiou].*ing$", verb)
            or (verb in TENSELESS and not they)
        ):
            raise UnsureError
    forms = {other: _form(tokens[other].word, they) for other in _coordinated(tokens, at, verb, they)}
    if contracted:
        return _form(verb, they), forms
    return "", forms | {at: _form(verb, they)}


def _form(verb: str, they: bool) -> str:
    if they:
        return _WITH_THEY.get(verb, verb)
    return verb if verb in MODALS or is_past(verb) else third_person(verb)


def _past_adverbs(tokens: list[Token], index: int) -> int:
    while True:
        word, following = word_at(tokens, index), word_at(tokens, index + 1)
        if (word, following) in (("no", "longer"), ("kind", "of"), ("sort", "of"), ("at", "least")):
            index += 2
        elif is_adverb(word) and tokens[index].text.islower():
            index += 1
        else:
            return index


def _is_one_of_two(tokens: list[Token], index: int, verb: str) -> bool:
    """Whether this is "Tom and I need", rather than "Tom left and I need"."""
    if word_at(tokens, index - 1) != "and" or verb in ("am", "was", "wasn't"):
        return False
    if verb in ("are", "aren't", "were", "weren't", "both") or not verb[:1].isalpha():
        return True
    start = index - 1
    while not opens_sentence(tokens, start) and tokens[start - 1].word not in _BEFORE_SUBJECT:
        start -= 1
    before = tokens[start : index - 1]
    if not before or verb in MODALS or is_past(verb):
        return False
    has_verb = any(word in AUXILIARIES or word in SUBJECTS or is_past(word) for _, word, _, _ in before)
    if not has_verb and (len(before) <= 2 or all(token.text.istitle() for token in before)):
        return True
    partner = before[-1].text.istitle() or "my" in [token.word for token in before[-3:]]
    # "I called Tom and I need" is plain, but "It seems Tom and I need" is not.
    if (partner or not has_verb) and not any(token.word in SUBJECTS for token in before):
        raise UnsureError
    return False


def _coordinated(tokens: list[Token], at: int, verb: str, they: bool) -> list[int]:
    """The later verbs that share the subject of the one at `at`."""
    found = []
    # After "will" or "to", what follows "and" may be an infinitive; after a new clause, another's verb.
    governed, interrupted = verb in MODALS or verb in ("do", "don't", "did", "didn't"), False
    for index in range(at + 1, len(tokens)):
        word, following = tokens[index].word, _past_adverbs(tokens, index + 1)
        other = word_at(tokens, following)
        if word in SUBJECTS or word in (".", "!", "?", ";"):
            break
        if word not in _LINKS:
            shared = index == at + 1 or (before := word_at(tokens, index - 1)) in _LINKS or before == "to"
            governed |= word in MODALS or (word == "to" and other not in _OBJECTS)
            interrupted |= word in _NEW_CLAUSE or (word in AUXILIARIES and not shared)
        elif other == "am" or (other in _WITH_THEY and not interrupted):
            found.append(following)
        elif not they and _may_be_verb(tokens, index, following):
            plainly_finite = _is_finite(other, word_at(tokens, following + 1))
            if verb in MODALS and word != "but" and not plainly_finite:
                continue
            has_object = other == "have" or word_at(tokens, following + 1) in _OBJECTS
            listed = other in COMMON or _form(verb, they) not in (verb, "is", "has")
            if interrupted or word == "so" or other in NOT_VERBS:
                raise UnsureError
            if not plainly_finite and (governed or word == "," or not (has_object and listed)):
                raise UnsureError
            found.append(following)
    return found


def _is_finite(verb: str, after: str) -> bool:
    """Whether the words are most unlikely to be a noun, an infinitive or a command."""
    if verb == "have":
        return is_past(after)
    return (verb, after) == ("look", "forward") or (
        (verb in OF_THE_MIND or verb in ("don't", "haven't")) and after[:1].isalnum() and after != "of"
    )


def _may_be_verb(tokens: list[Token], link: int, index: int) -> bool:
    word = word_at(tokens, index)
    if not word or not tokens[index].text.islower() or is_past(word):
        return False
    if word in COMMON:
        return True
    hinted = word_at(tokens, index + 1) in _OBJECTS or (index > link + 1 and tokens[link].word != ",")
    other_kind = word in _NO_VERBS or word.endswith(("ing", "al", "ive", "ful", "ic", "ent", "able"))
    return hinted and word.isalpha() and not other_kind and (word.endswith("ss") or not word.endswith("s"))
