"""The parts of a text that must stay as written."""

import re

# An unclosed mark protects all that follows it. A closing single quote looks like a plural's apostrophe,
# so such a quotation runs to the last one in its line.
_VERBATIM = re.compile(
    r"""
      ```.*?(?:```|\Z) | ``.*?(?:``|''|\Z) | `[^`]*`?
    | "[^"]*"? | “[^”"]*[”"]? | „[^“”]*[“”]? | «[^»]*»?
    | (?<!\w)['‘](?=\w)(?:[^\n]*['’](?!\w)|[^\n]*)
    | ^(?:\t|[ ]{4}|[ ]*[>$][ ])[^\n]*
    | <[^<>\n]*> | \{[^{}]*\} | \[[^][\n]*\]
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def verbatim_spans(text: str) -> list[tuple[int, int]]:
    """The character offsets of quotations, code and bracketed markup."""
    return [found.span() for found in _VERBATIM.finditer(text)]
