"""Print the table in docs/restyling.md.

DOCUMENTS has formal and informal columns that say the same. Each is restyled as the other.
"""

import numpy as np
from measuring import keep, parser_for, print_row, sampled, with_interval

from sumtone import Restyler
from sumtone.scorers.judge import Judge
from sumtone.scorers.rouge import Rouge


def main() -> None:
    arguments = parser_for(__doc__).parse_args()
    rows = sampled(arguments.documents, arguments.count)
    restyler, judge, rouge = Restyler.load(), Judge.load(), Rouge()
    print_row("", "Share of the gap crossed", "ROUGE-1, before and after", "Sentences changed", header=True)
    records = []
    for source, target in (("informal", "formal"), ("formal", "informal")):
        given, wanted = ([row.text(column) for row in rows] for column in (source, target))
        found = restyler.restyle_many(given, target)
        written = [each.summary for each in found]
        start, reached, goal = (np.array(judge.score(texts)) for texts in (given, written, wanted))
        overlap = (
            100 * np.mean([rouge.score(*pair).rouge1.f1 for pair in zip(texts, wanted, strict=True)])
            for texts in (given, written)
        )
        changed = [sentence.text != sentence.quote for each in found for sentence in each.sentences or ()]
        print_row(
            f"{source.capitalize()} to {target}",
            with_interval(reached - start, goal - start, ".0%"),
            " to ".join(f"{mean:.1f}" for mean in overlap),
            f"{np.mean(changed):.0%} of {len(changed)}",
        )
        records += [{"given": one, target: other} for one, other in zip(given, written, strict=True)]
        keep(arguments.outputs, records)


if __name__ == "__main__":
    main()
