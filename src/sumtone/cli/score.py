"""`sumtone score`."""

from pathlib import Path
from typing import Annotated

import typer

from sumtone.cli.console import json_line, note, printable
from sumtone.errors import SumtoneError

commands = typer.Typer()


@commands.command()
def formality(
    file: Annotated[Path, typer.Argument(help="One text a line; - is standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines: text, lexical, judge.")] = False,
    lexicon: Annotated[Path | None, typer.Option(help="A file from `sumtone fit lexicon`.")] = None,
    judge: Annotated[Path | None, typer.Option(help="A file from `sumtone fit judge`.")] = None,
) -> None:
    """Score each line's formality by the lexicon and by the judge. Higher is more formal."""
    from sumtone.scorers.formality import Lexicon
    from sumtone.scorers.judge import Judge
    from sumtone.text.files import display_name, read_lines

    texts = read_lines(file)
    if not any(text.strip() for text in texts):
        raise SumtoneError(f"{display_name(file)} is empty; give one text a line")
    by_words, by_ratings = Lexicon.load(lexicon), Judge.load(judge)
    if not as_json:
        print("lexical  judge  text")
    for text in texts:
        lexical, (judged,) = by_words.score(text), by_ratings.score([text])
        if as_json:
            print(json_line({"text": text, "lexical": round(lexical, 4), "judge": round(judged, 4)}))
        else:
            print(f"{lexical:+7.2f} {judged:+6.2f}  {printable(text)}")


@commands.command()
def support(
    file: Annotated[Path, typer.Argument(help="A table of documents and their summaries.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON Lines: id, support, supported, sentences.")
    ] = False,
    text_field: Annotated[str | None, typer.Option(metavar="NAME", help="The documents' column.")] = None,
    summary_field: Annotated[str, typer.Option(metavar="NAME", help="The summaries' column.")] = "summary",
    adapter: Annotated[Path | None, typer.Option(help="A file from `sumtone fit support`.")] = None,
) -> None:
    """Check each sentence of any system's summaries against its source."""
    from dataclasses import asdict

    from sumtone.cli.layout import cited_passage
    from sumtone.pipeline.audit import audit
    from sumtone.pipeline.batch import Tally
    from sumtone.scorers.support import Checker
    from sumtone.text.documents import Failure

    tally = Tally()
    for row in audit(file, text_field, summary_field, lambda: Checker.load(adapter, note)):
        tally = tally.after(row)
        if as_json:
            print(json_line(asdict(row)), flush=True)
        if isinstance(row, Failure):
            note(f"error: {row.error}")
        elif not as_json:
            print(printable(f"[{row.id}] {'supported' if row.supported else 'unverified'}"))
            for sentence in row.sentences:
                doubt = f" [unverified: {sentence.reason}]" if sentence.reason else ""
                print(printable(f"  {sentence.support:.2f}  {sentence.text}{doubt}"))
                print(printable(f"        > {cited_passage(sentence)}"), flush=True)
    raise typer.Exit(tally.exit_status)
