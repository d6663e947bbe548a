"""The support check's hard rules: a number, date, name or quotation must come from the source."""

from dataclasses import dataclass
from functools import cached_property

from sumtone.scorers.dates import find_dates
from sumtone.scorers.figures import Figures
from sumtone.scorers.mention import Kind, Mention, blanked
from sumtone.scorers.name_words import name_keys
from sumtone.scorers.names import Names
from sumtone.scorers.quantities import find_numbers
from sumtone.scorers.quotations import Quotations, find_quotations


@dataclass(frozen=True)
class Lack:
    """Something that a sentence gives and its source does not; `text` is as the sentence writes it."""

    kind: Kind
    text: str


class Facts:
    """A source, indexed on first use. `Facts(rewrite).lacking(original)` is what a rewrite lost."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def _figures(self) -> Figures:
        return Figures(self._source)

    @cached_property
    def _names(self) -> Names:
        return Names(self._source)

    @cached_property
    def _quotations(self) -> Quotations:
        return Quotations(self._source)

    def lacking(self, sentence: str) -> list[Lack]:
        """Each number, date, name and quotation that the source lacks, once, in the sentence's order."""
        found = self._figures.lacking(sentence)
        found += self._lacking_names(blanked(sentence, find_dates(sentence)))
        found += [one for one in find_quotations(sentence) if not self._quotations.holds(one)]
        found.sort(key=lambda mention: mention.start)
        return list(dict.fromkeys(Lack(one.kind, sentence[one.start : one.end]) for one in found))

    def _lacking_names(self, undated: str) -> list[Mention]:
        names = self._names.lacking(undated)
        # The "Fifth" of "Fifth Avenue" was checked as a number.
        numbers = {(one.start, one.end) for one in find_numbers(undated)} if names else set()
        return [name for name in names if (name.start, name.end) not in numbers]


def mentions(text: str) -> set[str]:
    """A key for each number, date and name, the same however it is written. The keys are opaque."""
    dates = find_dates(text)
    undated = blanked(text, dates)
    # Without its unit, "$14" finds the 14 in a table's cell.
    numbers = {mention.keys[0].partition(" ")[0] for mention in find_numbers(undated)}
    return {mention.keys[0] for mention in dates if mention.keys} | numbers | name_keys(undated)
