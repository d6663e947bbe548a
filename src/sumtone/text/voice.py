"""Naming the speaker in place of "I"."""

import re

from sumtone.text.agreement import UnsureError, agreeing
from sumtone.text.first_person import SUBJECTS, Token, mentions, opens_sentence, tokens_of, word_at
from sumtone.text.speakers import TITLES, is_name, is_role, name_parts
from sumtone.text.verbs import is_past

_MOST_TOKENS = 300
_IDIOM = re.compile(
    r"\b(?:oh my|my (?:god|goodness|bad|name)|(?:dear|excuse|trust|believe) me"
    r"|i mean(?=,)|i['’]m afraid|me too)\b",
    re.IGNORECASE,
)
_PLURALS = frozenset(["they", "their", "them", "they're", "people", "staff", "team", "children", "someone"])
_SINGULARS_IN_S = frozenset(["always", "as", "does", "has", "his", "is", "its", "this", "thus", "us", "was"])


def is_first_person(sentence: str) -> bool:
    """Whether the sentence says "I", "me" or "my", outside a quotation."""
    return bool(mentions(tokens_of(sentence)))


def named(sentence: str, speaker: str, *, first: bool) -> str:
    """The sentence in the third person, or after "Name: " where its grammar is in doubt.

    `first` says that the summary has yet to name the speaker, who is then named in full.
    """
    if not speaker or not is_first_person(sentence):
        return sentence
    short = _short_name(speaker)
    sentence = sentence.removeprefix(f"{speaker}: ")
    name = speaker if first else short
    try:
        return _third_person(sentence, name, short)
    except UnsureError:
        return f"{name}: {sentence}"


def _short_name(speaker: str) -> str:
    parts = speaker.split()
    if len(parts) < 2 or not is_name(speaker) or is_role(speaker) or parts[0] == "The":
        return speaker
    if parts[0].rstrip(".").lower() in TITLES:
        return speaker if len(parts) != 3 else f"{parts[0]} {parts[-1]}"
    return parts[0] if len(parts[0].rstrip(".")) > 1 else speaker


def _third_person(sentence: str, name: str, short: str) -> str:
    tokens = tokens_of(sentence)
    found = mentions(tokens)
    if not found or len(tokens) > _MOST_TOKENS:
        raise UnsureError
    # "Lost my badge" leaves its subject out.
    subjectless = found[0] > 0 and is_past(tokens[0].word) and tokens[found[0]].word not in SUBJECTS
    already_named = any(
        token.text[0].isupper() and token.word in name_parts(short)[:1] for token in tokens[1:]
    )
    if subjectless or _IDIOM.search(sentence) or (already_named and not short.startswith("The ")):
        raise UnsureError
    rivals = [index for index in range(len(tokens)) if _could_be_they(tokens, index)]
    they_is_taken = any(token.word.startswith(("they", "their", "them")) for token in tokens)
    changes: dict[int, str] = {}
    subject = None  # Where the name last stood as a subject.
    for index in found:
        word = tokens[index].word
        paired = word_at(tokens, index - 1) == "and" and word_at(tokens, index - 2) != ","
        # "Their" leans on the nearest subject; "they" could reach further back.
        since = subject if subject is not None and word == "my" else -1
        they = subject is not None and not they_is_taken and not any(since < at < index for at in rivals)
        who = name if index == found[0] else short
        if word in SUBJECTS:
            they = they and not paired
            verb, forms = agreeing(tokens, index, they=they)
            new = f"{'they' if they else who} {verb}".rstrip()
            changes |= {at: form for at, form in forms.items() if form != tokens[at].word}
            subject = subject if they else index
        elif word == "myself":
            new = who if index == found[0] or paired else "themselves"
        else:
            new = who if word == "me" else "their" if they and word == "my" else f"{who}'s"
        if not opens_sentence(tokens, index):
            new = re.sub(r"^The ", "the ", new)
        elif new.startswith("the"):
            new = "T" + new[1:]
        changes[index] = new
    return _with_changes(sentence, tokens, changes)


def _could_be_they(tokens: list[Token], index: int) -> bool:
    """Whether a later "they" might be taken to mean this word: a plural, a firm or another person."""
    text, word = tokens[index][:2]
    plural = word.endswith("s") and not word.endswith(("ss", "'s")) and word not in _SINGULARS_IN_S
    proper = text[0].isupper() and word not in SUBJECTS and not opens_sentence(tokens, index)
    return word in _PLURALS or plural or (proper and not word.endswith("day"))


def _with_changes(sentence: str, tokens: list[Token], changes: dict[int, str]) -> str:
    pieces, done = [], 0
    for index in sorted(changes):
        pieces += [sentence[done : tokens[index].start], changes[index]]
        done = tokens[index].end
    return "".join(pieces) + sentence[done:]
