"""A reward for notes on support tickets."""


def names_the_order(completions: list[str], order: list[str], **columns: object) -> list[float | None]:
    """1 for a note that gives its ticket's order number exactly once. A ticket without one is skipped."""
    return [
        float(note.count(number) == 1) if number else None
        for note, number in zip(completions, order, strict=True)
    ]
