"""Print the table in docs/editor.md: how the edits fare in the sentences that training held out."""

import argparse
from pathlib import Path

import numpy as np
from measuring import print_row

from sumtone.models.editor.layout import features
from sumtone.models.editor.runtime import EditScorer
from sumtone.pipeline.editing import CONFIDENCE
from sumtone.store.assets import DEFAULT_MODEL
from sumtone.store.manifest import EDITOR
from sumtone.training.editor_examples import counted, read_phrasebook, read_verdicts
from sumtone.training.fit_editor import with_counts
from sumtone.training.fitting import hold_out

DATA = Path(__file__).parents[1] / "data/editor"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editor", type=Path, default=DEFAULT_MODEL / EDITOR)
    scorer = EditScorer.load(parser.parse_args().editor)
    phrasebook = read_phrasebook(DATA / "phrases.tsv")
    judged = read_verdicts(sorted(DATA.glob("verdicts-*")), phrasebook)
    rows, held = hold_out(judged, lambda row: row.sentence, "sentences")
    held = with_counts(held, counted(phrasebook, rows), own=False)
    verdicts = np.array([verdict for row in held for verdict in row.verdicts.values()])
    network = np.concatenate([scorer.odds(row.sentence, [*row.verdicts]) for row in held])
    counts = np.array([features(edit.entry)[0] for row in held for edit in row.verdicts])

    print_row(f"{len(verdicts):,} edits", "Confidence", "Good ones made", "Weak", "Wrong", header=True)
    for name, odds, level in (
        ("Every edit", counts, 0),
        ("Counts alone", counts, CONFIDENCE),
        *(("The network", network, level) for level in (0.5, CONFIDENCE, 0.95)),
    ):
        made = verdicts[1 / (1 + np.exp(-odds)) >= level]
        recall = (made == "good").sum() / (verdicts == "good").sum()
        print_row(
            name, level, f"{recall:.0%}", *(f"{(made == kind).mean():.1%}" for kind in ("weak", "wrong"))
        )


if __name__ == "__main__":
    main()
