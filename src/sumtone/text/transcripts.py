"""The turns of a transcript or chat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sumtone.text.endings import is_finished
from sumtone.text.message import Line, stripped
from sumtone.text.timestamps import time_order
from sumtone.text.turn_labels import Label, is_field, label_of, speakers_of

_SPEECH = re.compile(
    r"\?|\b(?:i|me|my|we|us|our|you|your|let['’]s|yes|yeah|yep|ok|okay|thanks|please|sorry|hi|hello|agreed)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\[[^\]]*\]\.?|\([^)]*\)\.?|#+ .*|[-=*]{3}.*|.{1,50} (?:joined|left) the \w+\.?")
_CUE = re.compile(r"[\d:.,]+ --> [\d:.,]+.*")
_NARRATOR = frozenset(["me", "him", "her", "them"])


@dataclass(frozen=True)
class Turn:
    speaker: str
    lines: list[Line]
    stamp: str = ""


def turns(lines: Sequence[Line]) -> list[Turn]:
    """The turns in time order, with other text as turns of nobody's. None, if the text is no conversation."""
    lines = _without_cues(lines)
    labels = {index: label for index, line in enumerate(lines) if (label := label_of(line))}
    speakers = dict(zip(labels, speakers_of(list(labels.values())), strict=True))
    speakers = {index: speaker for index, speaker in speakers.items() if speaker}
    if len(set(speakers.values())) < 2:
        return []
    found = _split(lines, labels, speakers)
    spoken = [turn for turn in found if turn.speaker]
    if not _is_conversation(spoken, found):
        return []
    # Only a whole list that runs backwards is turned round: times alone start again at midnight.
    backwards = time_order([turn.stamp for turn in spoken]) == list(reversed(range(len(spoken))))
    if backwards and (len(spoken) > 2 or len(spoken[0].stamp) > len("[10:02:00]")):
        title = 0 if found[0].speaker else 1
        found[title:] = reversed(found[title:])
    return found


def _without_cues(lines: Sequence[Line]) -> list[Line]:
    """Subtitles number and time each turn."""
    cues = {index for index, line in enumerate(lines) if _CUE.fullmatch(line.text)}
    return [
        line
        for index, line in enumerate(lines)
        if index not in cues and line.text != "WEBVTT" and not (index + 1 in cues and " " not in line.text)
    ]


def _split(lines: Sequence[Line], labels: dict[int, Label], speakers: dict[int, str]) -> list[Turn]:
    # Where no blank line parts the turns, one ends the conversation; elsewhere it may start a paragraph.
    spaced = 2 * sum(index > 0 and not lines[index - 1].text for index in speakers) >= len(speakers)
    last = max(speakers)
    found = [Turn("", [])]
    begun = False
    for index, line in enumerate(lines):
        if index in speakers:
            label = labels[index]
            rest = label.rest
            if rest.text.endswith("</v>"):
                rest = Line(rest.start, rest.text[:-4], rest.text[:-4])
            found.append(Turn(speakers[index], [rest], label.stamp))
            begun = bool(rest.text)
            continue
        if line.text and found[-1].speaker and begun:
            parted = not lines[index - 1].text
            heading = len(line.text) < 40 and not is_finished(line.text) and line.text[0].isupper()
            noted = index in labels and is_field(labels[index]) and line.text[0].isupper()
            if noted or _ASIDE.fullmatch(line.text) or (parted and (heading or not spaced or index > last)):
                found.append(Turn("", []))
        begun = begun or bool(line.text)
        found[-1].lines.append(line)
    kept = [Turn(turn.speaker, stripped(turn.lines), turn.stamp) for turn in found]
    return [turn for turn in kept if turn.lines or turn.speaker]


def _is_conversation(spoken: list[Turn], everything: list[Turn]) -> bool:
    """Records and lists of tasks have labels too, but do not say "I" or "you", or ask questions."""
    speakers = [speaker for speaker, _ in groupby(turn.speaker for turn in spoken)]
    stamped = all(turn.stamp for turn in spoken)
    if not stamped and any(speaker.lower() in _NARRATOR for speaker in speakers):
        return False  # A story that quotes a dialogue.
    if not all(turn.lines for turn in spoken):
        return False  # A timetable, whose entries would be lost as names.
    speech = sum(any(_SPEECH.search(line.text) for line in turn.lines) for turn in spoken) / len(spoken)
    share = sum(len(line.text) for turn in spoken for line in turn.lines) / sum(
        len(line.text) for turn in everything for line in turn.lines
    )
    if len(speakers) > len(set(speakers)):
        return speech >= 0.2 and share > 0.25
    # With nobody speaking twice, the labels could as well be the headings of sections.
    brief = all(sum(len(line.text) for line in turn.lines) < 400 for turn in spoken)
    return speech >= 0.5 and share > 0.8 and (stamped or brief)
