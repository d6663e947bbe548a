"""People's names, as mail headers, sign-offs and transcripts give them."""

import re

TITLES = frozenset(["dame", "dr", "miss", "mr", "mrs", "ms", "mx", "prof", "professor", "rev", "sir"])
_PARTICLES = frozenset(
    ["al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "van", "von"]
)
_ROLES = frozenset(
    """
    accounts admin adviser advisor agent analyst assistant banker ceo cfo chair chairman chef client coach
    committee consultant coo counsel cto curator customer department desk director doctor editor editorial
    engineer engineering facilities finance guest head host hr inc interviewer it keeper lawyer lead legal
    llc ltd manager marketing moderator nurse office officer operations participant partner payroll phd
    president producer production quality sales secretary speaker supervisor support surveyor team
    technician treasurer user vet
    """.split()  # noqa: SIM905
)
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’.-][^\W\d_]+)*\.?")
_ADDRESS = re.compile(r"([\w.+'-]+)@[\w-]+(?:\.[\w-]+)*")
_AFTER_NAME = re.compile(r"[<(\[|/]| [-–—] | (?:at|from|in the|via) ")


def is_name(text: str) -> bool:
    """Whether this is a few capitalized words, as a name is."""
    parts = text.split()
    return (
        0 < len(parts) <= 5
        and parts[-1] not in _PARTICLES
        and all(_NAME_WORD.fullmatch(part) and _is_capitalized(part) for part in parts)
    )


def is_role(text: str) -> bool:
    return not _ROLES.isdisjoint(re.findall(r"\w+", text.lower()))


def name_parts(name: str) -> list[str]:
    """A name's words in lower case, without titles."""
    parts = (part.rstrip(".").lower() for part in _NAME_WORD.findall(name))
    return [part for part in parts if part not in TITLES]


def sender_name(header: str) -> str:
    """The name in a From line: "Tanaka, Mei (Audit) <m@example.com>" gives "Mei Tanaka"."""
    header = re.split(r"(?i) on behalf of ", " ".join(header.split()))[-1]
    name = _AFTER_NAME.split(header)[0].strip("\"'*“” ,.")
    if not name or "@" in name:
        return _from_address(header)
    family, _, rest = (part.strip() for part in name.partition(","))
    one_each = all(
        sum(len(word) > 1 and word not in _PARTICLES for word in name_parts(part)) == 1
        for part in (family, rest)
    )
    return in_title_case(f"{rest} {family}" if one_each and is_name(rest) and not is_role(rest) else family)


def in_title_case(name: str) -> str:
    """Transcripts put names in capitals. Short ones may be initials, and stay."""
    return name.title() if name.isupper() and len(name) > 3 else name


def _is_capitalized(word: str) -> bool:
    return not word[0].islower() or word in _PARTICLES or bool(re.match(r"[a-z]{1,2}['’-][A-Z]", word))


def _from_address(header: str) -> str:
    if not (address := _ADDRESS.search(header)):
        return ""
    spelled_out = re.fullmatch(r"([a-z]{2,})[._]([a-z]{2,})", address[1], re.IGNORECASE)
    if not spelled_out or spelled_out[2].lower() == "reply":
        return address.group()
    return f"{spelled_out[1]} {spelled_out[2]}".title()
