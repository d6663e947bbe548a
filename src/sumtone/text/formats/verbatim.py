"""The lines of a text that a rewrite must leave as they are."""

import re
from collections.abc import Iterator

from sumtone.text.endings import is_finished
from sumtone.text.formats.plain import Block, block_text

_HEADER = re.compile(
    r"\**(?:From|To|Cc|CC|Bcc|Date|Sent|Subject|Reply-To|Attachments?|Importance):"
    r"|On .{5,200} wrote:$|-{2,} ?(?:Original|Forwarded) [Mm]essage|Begin forwarded message|Sent from my "
)
_GREETING = re.compile(
    r"(?:hi|hey|hello|dear|good (?:morning|afternoon|evening))(?:,? [\w.'’-]+){0,3}[,:]?", re.IGNORECASE
)
_SIGN_OFF = re.compile(
    r"--|(?:(?:(?:with )?(?:best|kind|kindest|warm) )?(?:regards|wishes)|(?:all the )?best|cheers"
    r"|(?:many )?thanks(?: again)?|thank you|(?:yours )?(?:sincerely|faithfully|truly)|yours)[,.!]?",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"://|^\W*www\.|\w@\w")
_MARKUP = re.compile(r"\[[^\[\]]+\]: \S+(?: \".*\")?|\[?!\[.*\)|</?[a-z!].*>")
_PARTICLES = frozenset(["and", "at", "da", "de", "der", "for", "of", "the", "van", "von"])
_MAX_SIGNATURE_WORDS = 12


def rewritable(text: str, blocks: list[Block]) -> Iterator[Block]:
    """Paragraphs and list items, without mail headers, greetings, signatures and bare addresses."""
    signed = False
    for block in blocks:
        line = block_text(text, block)
        words = [word for word in line.split() if not _ADDRESS.search(word)]
        # Names, job titles and telephone numbers have no word in lower case.
        nominal = not any(word[0].islower() and word not in _PARTICLES for word in words)
        short = len(words) <= _MAX_SIGNATURE_WORDS and (nominal or not is_finished(line))
        signed = bool(_SIGN_OFF.fullmatch(line)) or (signed and short and (nominal or not block.first))
        if block.kind not in ("prose", "item") or signed or not words:
            continue
        if _HEADER.match(line) or _GREETING.fullmatch(line) or _MARKUP.fullmatch(line):
            continue
        if block.kind == "item" or not (nominal and short) or is_finished(line):
            yield block
