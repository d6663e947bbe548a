"""Summaries that do not summarize. The paper names "edit:" and leaves its other keywords unlisted."""

import re

_AFTERTHOUGHT = re.compile(
    r"""
      \bedit(?:s|ed)?[\s#]*\d*[\s*_\])]*(?::|-\s|[–—])     # edit:   Edit 2 -   **edit**:
    | [\[(*]edit(?:ed)?\s*\d*[\])*]                        # [edit]
    | \b(?-i:EDIT(?:ED)?)\d*\b
    | (?:^|[.!?]\s+)edited\ (?:for|to)\b
    # These open news highlights too, so they count only after a sentence's stop.
    | [.!?)][\s*_\[(]*(?:updated?[\s#]*\d*[\s*_\])]*:|p\.\ ?s\.|ps:)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_POINTER = re.compile(
    r"""
      \b(?:read|see|in|says)\ (?:the\ )?(?:\w+\ )?title\W*$
    | ^\W*(?:the\ )?title(?:\W*$|\ (?:says|sums|explains|.*explanatory)\b)
    | ^\W*(?:(?:just|go|please|no|nope|none)\W+)*read\ (?:it|the\ (?:\w+\ )?(?:post|thing|story))\b
    | ^\W*see\ above\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_POINTER = 12  # In words. A longer summary says something besides.


def fault(summary: str) -> str | None:
    """What shows that a summary adds to its article ("edit: ...") or only points at it ("see title")."""
    found = _AFTERTHOUGHT.search(summary)
    if not found and len(summary.split()) <= _LONGEST_POINTER:
        found = _POINTER.search(summary)
    return f"it has {found.group().lstrip('.!?)').strip()!r}" if found else None
