"""`sumtone fit lexicon`, `fit judge` and `fit editor`."""

from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import note, progress_bar
from sumtone.cli.fit_content import Deberta, Epochs, Minutes, Seed

commands = typer.Typer()

Out = Annotated[Path, typer.Option("--out", "-o", dir_okay=False, help="The file to write.")]


@commands.command()
def lexicon(
    vectors: Annotated[Path, typer.Argument(help="A word2vec or GloVe file, or a spaCy model's folder.")],
    out: Out,
    positive: Annotated[
        Path | None, typer.Option(help="Seed words that score high, one a line. Default: formal words.")
    ] = None,
    negative: Annotated[
        Path | None, typer.Option(help="Seed words that score low, one a line. Default: informal words.")
    ] = None,
    dictionary: Annotated[
        Path | None, typer.Option(help="A spelling list, whose words are kept before any others.")
    ] = None,
    neutral: Annotated[
        Path | None, typer.Option(help="Texts that should average 0, one a line. Default: the SVM's zero.")
    ] = None,
    rarity: Annotated[
        float | None,
        typer.Option(
            min=-10, max=10, help="How much higher rare words score. Default: 0 with your own seeds."
        ),
    ] = None,
    gain: Annotated[
        float | None, typer.Option(max=10, help="Multiplies positive scores. Default: 1 with your own seeds.")
    ] = None,
    size: Annotated[int, typer.Option(min=1, help="How many words to keep besides the seeds.")] = 100_000,
) -> None:
    """Score words on an axis of style, from two seed lists and word vectors."""
    from sumtone.text.files import read_lines
    from sumtone.text.vectors import read_vectors
    from sumtone.text.wordlists import read_spellings
    from sumtone.text.words import is_plain_word
    from sumtone.training.fit_lexicon import fit_lexicon, read_axis

    axis = read_axis(positive, negative, rarity, gain)
    spellings = read_spellings(dictionary) if dictionary else set()
    texts = read_lines(neutral) if neutral else None
    source = read_vectors(vectors, keep=is_plain_word)
    fitted = fit_lexicon(source, axis, size=size, dictionary=spellings, neutral=texts)
    fitted.save(out)
    seeds = [*axis.positive, *axis.negative]
    with_vectors = sum(seed in source.vectors for seed in seeds)
    print(f"wrote {out}: {len(fitted):,} words; {with_vectors} of {len(seeds)} seeds have vectors")


@commands.command()
def judge(
    ratings: Annotated[
        Path, typer.Argument(help="BEAN's folder or one of its files, or a table with text and rating.")
    ],
    out: Out,
    vectors: Annotated[
        Path | None, typer.Option(help="Word vectors, which extend the judge to words that nobody rated.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Chooses the held-out fifth.")] = 0,
) -> None:
    """Train a sentence scorer on people's ratings, and test it on a fifth of them."""
    from sumtone.text.ratings import read_ratings
    from sumtone.text.vectors import read_vectors
    from sumtone.text.words import is_plain_word
    from sumtone.training.fit_judge import fit_judge

    rated = read_ratings(ratings)
    fitted = fit_judge(rated, read_vectors(vectors, keep=is_plain_word).vectors if vectors else {}, seed)
    fitted.judge.save(out)
    print(f"wrote {out}: ridge penalty {fitted.penalty:g}")
    print(f"Spearman {fitted.cross_validated:.3f} cross-validated on {fitted.trained_on:,} sentences")
    print(f"Spearman {fitted.held_out:.3f} on {fitted.tested_on:,} held-out sentences")


@commands.command()
def editor(
    files: Annotated[
        list[Path], typer.Argument(help="Tables with sentence, phrase, substitute and verdict.")
    ],
    phrases: Annotated[Path, typer.Option(help="A table with phrase, substitute, style and fit.")],
    out: Out,
    base: Deberta = None,
    epochs: Epochs = 1,
    minutes: Minutes = None,
    seed: Seed = 0,
) -> None:
    """Train the editor that puts a neutral summary into the other registers."""
    from sumtone.training.fit_editor import fit_editor
    from sumtone.training.fitting import Schedule, Watcher

    with progress_bar() as progress:
        schedule, watcher = Schedule(epochs, minutes, seed), Watcher(progress, note)
        score = fit_editor(files, phrases, out, base=base, schedule=schedule, watcher=watcher)
    print(f"wrote {out}: held-out log-likelihood {score:.4f}")
