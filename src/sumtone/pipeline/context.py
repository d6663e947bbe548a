"""What has to be read beside a passage for it to keep its meaning."""

import re
from collections import Counter
from collections.abc import Sequence

from sumtone.text.passage import Passage
from sumtone.text.words import words

_OPENER = re.compile(
    r"\W{0,3}(?:(?:he|she|they|his|her|their|its|these|those|that|such|both|neither|but|and|or|so|yet|however"
    r"|instead|therefore|thus|otherwise|then|also|still|nevertheless|consequently|moreover|furthermore"
    r"|as a result|because of (?:this|that)|if (?:so|not)|in (?:that case|addition|contrast)|even so"
    r"|the (?:latter|former|other)|yes|agreed|ok|okay|sure)\b|no[,.!]"
    r"|this\b(?! (?:morning|afternoon|week|month|quarter|year|report|document|paper|letter)\b)"
    r"|it\b(?! (?:is|was|has been) (?:decided|resolved|agreed|recommended)\b))",
    re.IGNORECASE,
)
_UNNAMED_SOURCE = re.compile(r"[,\"”] (?:he|she|they) (?:said|says|added|adds|told|wrote)\b")
_SHORT_REPLY = 8
_ANSWER_REACH = 4
_LONGEST_CHAIN = 4
_LIST_ITEMS = 12
_HEADING_WORDS = 15
_HEADING_REACH = 20


def leans_back(text: str) -> bool:
    """Whether a sentence opens with a pronoun or a connective, or quotes a "he" or "she"."""
    return bool(_OPENER.match(text) or _UNNAMED_SOURCE.search(text))


class Context:
    """The ties between a document's passages, which are known by their index."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self.tied: list[bool] = []  # Whether each passage needs the one before it.
        self.titles = {index for index, passage in enumerate(passages) if passage.heading}
        self._headings: list[int | None] = []
        self._anchors: list[int] = []
        self._lead_ins: list[int | None] = []
        self._partners = _questions_and_answers(passages)
        sentences = Counter(passage.paragraph for passage in passages)
        heading = lead_in = None
        anchor = 0
        for index, passage in enumerate(passages):
            before = passages[max(0, index - 1)]
            if passage.heading or passage.turn != before.turn:
                heading = lead_in = None
            if lead_in is not None:
                first_item = passages[lead_in + 1].paragraph
                prose = passage.paragraph != first_item and sentences[passage.paragraph] > 1
                lead_in = None if prose or index - lead_in > _LIST_ITEMS else lead_in
            self.tied.append(index > 0 and (index - 1 in self._partners[index] or _is_tied(before, passage)))
            anchor = anchor if self.tied[-1] else index
            self._anchors.append(anchor)
            self._headings.append(heading)
            self._lead_ins.append(lead_in)
            if passage.heading:
                heading = index
            elif passage.text.endswith(":"):
                lead_in = index

    def unit(self, index: int) -> set[int]:
        """A passage with what it refers to, its answer if it asks, its list's opening and its heading."""
        first = self._anchors[index]
        unit = {first, *range(first if index - first <= _LONGEST_CHAIN else index - 1, index + 1)}
        if self._passages[index].text.endswith(":") and index + 1 < len(self._passages):
            unit.add(index + 1)
        unit.update(*[self._partners[member] for member in unit])
        return unit.union(*map(self.governors, unit))

    def governors(self, index: int) -> set[int]:
        """The opening of a passage's list, and its heading if that is near and adds something."""
        lead_in, heading = self._lead_ins[index], self._headings[index]
        found = set() if lead_in is None else {lead_in}
        return found | {heading} if heading is not None and self._helps(heading, index) else found

    def _helps(self, heading: int, index: int) -> bool:
        title = words(self._passages[heading].text)
        if index - heading > _HEADING_REACH or len(title) > _HEADING_WORDS:
            return False
        return not set(title) <= set(words(self._passages[index].text))


def _questions_and_answers(passages: Sequence[Passage]) -> list[tuple[int, ...]]:
    """For a question near its turn's end, the next speaker's first passage; and the other way round."""
    partners: list[tuple[int, ...]] = [()] * len(passages)
    for index, passage in enumerate(passages):
        if passage.speaker and passage.text.endswith("?"):
            for later, reply in enumerate(passages[index + 1 : index + 1 + _ANSWER_REACH], start=index + 1):
                if reply.speaker not in ("", passage.speaker):
                    partners[index] += (later,)
                    partners[later] += (index,)
                    break
    return partners


def _is_tied(before: Passage, passage: Passage) -> bool:
    if passage.heading or before.heading:
        return False
    replies = passage.speaker != before.speaker and len(passage.text.split()) <= _SHORT_REPLY
    return replies or before.text.endswith(":") or leans_back(passage.text)
