"""What raters are asked (Chawla et al., Table 4)."""

from dataclasses import dataclass

REGISTERS = ("informal", "formal")
SCALE = range(1, 6)


@dataclass(frozen=True)
class Question:
    label: str
    prompt: str
    lowest: str
    highest: str


QUESTIONS = {
    "formality": Question("Formality", "How formal is it?", "very informal", "very formal"),
    "meaning": Question(
        "Meaning similarity", "How close is its meaning to the reference?", "unrelated", "the same"
    ),
    "correctness": Question(
        "Semantic correctness", "How correct is it, going by the document?", "all wrong", "all correct"
    ),
    "suitability": Question(
        "Suitability", "How well does it capture the document's key idea?", "not at all", "fully"
    ),
}
