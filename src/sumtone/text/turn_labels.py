"""The labels that open a turn in a transcript or chat: "08:54 Name (role):" and its variants."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sumtone.text.message import Line
from sumtone.text.speakers import in_title_case, is_name, is_role
from sumtone.text.timestamps import MONTH, WEEKDAY

_DATE = (
    r"(?i:\d{1,4}[./-]\d\d?(?:[./-]\d{1,4})?"
    rf"|(?:\d\d? {MONTH}|{MONTH} \d\d?)(?:,? \d{{4}})?|{WEEKDAY}|today|yesterday)"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[APap][Mm]\b)?"
_STAMP = rf"[\[(]?(?:{_DATE}(?:,| at)? {_CLOCK}|{_CLOCK}|{_DATE})[\])]?"
_WHO = (
    r"\*{0,2}@?(?P<name>[^\W\d][\w.'’#-]*(?: [\w.'’#-]+){0,4}?)"
    r"(?: \((?P<role>[^()\d][^()]{0,40}|\d\D[^():]{0,20})\))?\*{0,2}"
)
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?P<stamp>{_STAMP})[\s|–-]+{_WHO}(?::\*{{0,2}}(?:\s|$)|$)",
        rf"{_WHO}[\s,|—–-]+(?P<stamp>{_STAMP})(?::\s|:?$)",
        rf"(?P<stamp>){_WHO}:\*{{0,2}}(?:\s|$)",
        rf"(?P<stamp>{_STAMP} |)<(?:v )?{_WHO}> ?(?=[^<]*$|[^<]*</v>$)",
    )
]
_NUMBERED = re.compile(r"(?i)#?(?:speaker|person|participant|user|agent)[ _]?(?:\d{1,2}|[a-z])#?")
_FIELDS = frozenset(
    """
    a absent action actions address agenda amount answer apologies assessment attendance attendees attending
    author background bcc budget cc comment comments conclusion cons contact context cost date deadline debug
    decided decision decisions description details due duration edit email error example fix from fyi goal
    impact important info issue item link location minutes more motion name nb next note notes objective
    outcome owner participants phone present price priority problem project pros ps purpose q question re
    reason recommendation reference related reminder resolution resolved response result results risk sent
    solution source status step steps subject summary task ticket time tip title tl to topic total transcript
    type update venue warn warning what when where who why
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Label:
    name: str
    role: str
    stamp: str
    rest: Line


def label_of(line: Line) -> Label | None:
    """The name may yet be a field's, such as "Budget"."""
    opening = line.text[:160]
    if ":" in opening or "<" in opening:
        for form in _FORMS:
            if found := form.match(opening):
                return Label(found["name"], found["role"] or "", found["stamp"], line.after(found.end()))
    return None


def is_field(label: Label) -> bool:
    words = label.name.lower().replace(".", "").split()
    return not _NUMBERED.fullmatch(label.name) and (words[0] in _FIELDS or words[-1] in _FIELDS - {"a", "to"})


def speakers_of(labels: Sequence[Label]) -> list[str]:
    """Who each label stands for, by one name throughout; "" where it is no person's."""
    counts = Counter(label.name.lower() for label in labels)
    names = [_person(label, counts) for label in labels]
    # "Support (Alina):" and "Selena Gomez:" introduce those who go on as "Support:" and "Gomez:".
    introduced: defaultdict[str, set[str]] = defaultdict(set)
    for label, name in zip(labels, names, strict=True):
        if name.lower() != label.name.lower():
            introduced[label.name.lower()].add(name)
        elif " " in name and counts[name.lower()] == 1 and not _NUMBERED.fullmatch(name):
            introduced[name.lower().split()[0]].add(name)
            introduced[name.lower().split()[-1]].add(name)
    spellings: dict[str, str] = {}
    for index, name in enumerate(names):
        full = next(iter(introduced[name.lower()])) if len(introduced[name.lower()]) == 1 else ""
        name = full if full and full.lower() in spellings else name
        names[index] = spellings.setdefault(name.lower(), name)
    return names


def _person(label: Label, counts: Counter[str]) -> str:
    if is_field(label):
        return ""
    named_in_brackets = is_name(label.role) and not is_role(label.role)
    if named_in_brackets and (label.role.lower() in counts or is_role(label.name)):
        return label.role
    handle = " " not in label.name and (bool(label.stamp) or counts[label.name.lower()] > 1)
    return (
        in_title_case(label.name) if handle or is_name(label.name) or _NUMBERED.fullmatch(label.name) else ""
    )
