"""Print the news table in docs/model-card.md: the default neutral summary of whole articles, beside Lead-3.

DOCUMENTS has article and summary columns.
"""

import numpy as np
from measuring import Remembering, keep, parser_for, print_row, sampled, shipped_summarizer, with_interval

from sumtone.evaluation.bootstrap import Floats
from sumtone.evaluation.outputs import lead
from sumtone.pipeline.result import json_fields
from sumtone.scorers.rouge import Rouge
from sumtone.store.assets import DEFAULT_MODEL


def scores(texts: list[str], references: list[str]) -> Floats:
    """(documents, measures): ROUGE-1, -2 and -L, and words."""
    rouge = Rouge()
    found = [rouge.score(*pair) for pair in zip(texts, references, strict=True)]
    overlap = 100 * np.array([[each.rouge1.f1, each.rouge2.f1, each.rougeLsum.f1] for each in found])
    return np.column_stack([overlap, [len(text.split()) for text in texts]])


def main() -> None:
    arguments = parser_for(__doc__).parse_args()
    rows = sampled(arguments.documents, arguments.count)
    articles, references = ([row.text(column) for row in rows] for column in ("article", "summary"))
    summarizer = shipped_summarizer(Remembering(DEFAULT_MODEL))
    found = summarizer.summarize_many(articles)
    keep(arguments.outputs, [json_fields(each) | {"id": rows[int(each.id)].get("id")} for each in found])

    ours = scores([each.summary for each in found], references)
    leading = scores([*map(lead, articles)], references)
    print(f"{len(rows)} articles of {np.mean([len(article.split()) for article in articles]):.0f} words")
    print_row("", "ROUGE-1", "ROUGE-2", "ROUGE-L", "Words", header=True)
    for name, table in (("Lead-3", leading), ("sumtone", ours)):
        print_row(name, *(f"{mean:.1f}" for mean in table.mean(axis=0)))
    print_row("Difference", *(with_interval(column, None, "+.1f") for column in (ours - leading).T))


if __name__ == "__main__":
    main()
