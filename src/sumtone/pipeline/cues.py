"""Wording that marks a decision, a request or a deadline."""

import math
import re
from collections import Counter
from collections.abc import Sequence

KEY = 0.7  # A passage that scores this much is read wherever it stands.

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WHEN = (
    r"(?:(?:the|this|next) )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tonight|tomorrow|noon|midday"
    rf"|midnight|eod|cob|close of business|end of (?:the )?\w+|(?<=next )(?:week|month)|{_MONTH}"
    rf"|\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}|\d\d?(?:st|nd|rd|th)|\d\d?(?:[:.]\d\d)? ?[ap]\.?m|\d\d?:\d\d"
    r"|\d{4}-\d\d-\d\d|\d\d?/\d\d?)"
)
_SETTLED = (
    "approved|rejected|cancell?ed|postponed|agreed|voted|terminated|suspended|withdrawn|recalled|called off"
    "|discontinued|scrapped|chosen|selected|awarded|authori[sz]ed|rescheduled|abandoned|frozen|halted"
)
_ENDING = "close|closing|shut|shutting|cancel|cancell?ing|stop|stopping|end|ending|cease|sell|selling|freez"
_BODY = "we|i|board|committee|council|directors|trustees|management|panel|group|team|executive|members"
_ADVERB = r"(?:(?:therefore|now|also|\w{3,12}ly) )?"

# For each kind of cue, its patterns and how much each says, strongest first.
_KINDS = {
    "flag": {
        r"^(?:(?:and|but|the) )?most important(?:ly)?|^resolved"
        r"|(?:important|urgent|critical|warning|decisions?|correction|actions?|recommendation) ?:"
        r"|(?:action|decision|approval) (?:is )?(?:required|needed)|bottom line|tl;dr|key (?:point|finding)"
        r"|(?:main|real|big|bad) (?:point|news|finding|issue|problem)|in (?:summary|conclusion)": 0.9,
        r"urgent(?:ly)?|immediately|with immediate effect|unfortunately|regret|root cause|in short": 0.4,
    },
    "decision": {
        rf"(?:{_BODY})(?:'ve| has| have)? {_ADVERB}(?:decided|resolved|concluded|{_SETTLED})"
        rf"|it (?:was|is|has been) {_ADVERB}(?:decided|resolved|agreed)|(?:has|have) {_ADVERB}decided"
        r"|(?:the|our|my|final) decision is|new (?:date|deadline) is|motion (?:carried|passed|failed)": 0.9,
        rf"(?:has|have|is|are)(?: been| being)? {_ADVERB}(?:{_SETTLED})|decided|will (?:be )?(?:{_ENDING})d?"
        rf"|we(?:'re| are) {_ADVERB}(?:not \w+ing|going with|moving|(?:{_ENDING})\w*)|will no longer"
        r"|(?:will not|won't) (?:be )?(?:renew|proceed|go ahead)\w*|(?:takes?|taking) effect|go(?:ing)? ahead"
        rf"|effective (?:from |on )?{_WHEN}|let's go with|from now on": 0.6,
        rf"{_SETTLED}|decisions?|instead|no longer|moved to|(?:from|starting) {_WHEN}": 0.3,
    },
    "request": {
        rf"(?:we|i) {_ADVERB}(?:recommend|propose|request|ask|advise|urge|suggest)"
        r"|(?:i'm|i am|we're|we are) asking"
        r"|(?:my|our) (?:advice|recommendation|proposal|request)|(?:is|are) (?:asked|requested) to"
        r"|needs? (?:your|you to|a decision|an answer|approval)|it is recommended|you (?:must|need to)": 0.8,
        r"please(?! (?:find|see|note|feel|do not hesitate|don't hesitate|accept|contact))|(?:can|could) you"
        r"|must|(?:is|are) required to|recommends?|^(?:\w+, )?do not|your approval": 0.45,
        r"(?:i|we)(?:'ll| need)|will|needs? to|should|let's": 0.2,
    },
    "deadline": {
        rf"(?:by|no later than|due(?: on| by)?|deadline(?: is| of|:)?) {_WHEN}": 0.7,
        rf"(?:before|until|(?:expires?|closes|ends)(?: on| at)?) {_WHEN}|deadline"
        r"|within \w+ (?:working |business )?(?:hours|days|weeks)": 0.4,
    },
}
_PATTERNS = [
    [(re.compile(rf"\b(?:{pattern})(?:\b|(?<=:))"), weight) for pattern, weight in kind.items()]
    for kind in _KINDS.values()
]
_REPORTED = re.compile(r"\b(?:said|says|told|according to|tweeted|wrote)\b|^[\"“]|[.,?!][\"”]")
_SECOND_HAND = 0.6
_ROUTINE = 0.2


def is_reported(text: str) -> bool:
    """Whether a sentence quotes or cites someone."""
    return _REPORTED.search(text) is not None


def cue_scores(texts: Sequence[str]) -> list[float]:
    """For each of a document's sentences, the sum over kinds of its strongest cue; 0 for none.

    A wording that the document uses again and again is routine there, and counts for less.
    """
    found = [_cues(text) for text in texts]
    uses = Counter(wording for cues in found for wording, _ in cues)
    return [
        sum(weight / (1 + _ROUTINE * math.log(max(1, uses[wording] - 1))) for wording, weight in cues)
        * (_SECOND_HAND if cues and is_reported(text) else 1.0)
        for text, cues in zip(texts, found, strict=True)
    ]


def _cues(text: str) -> list[tuple[str, float]]:
    plain = text.lower().replace("’", "'")
    cues = []
    for kind in _PATTERNS:
        for pattern, weight in kind:
            if match := pattern.search(plain):
                cues.append((match.group(), weight))
                break
    return cues
