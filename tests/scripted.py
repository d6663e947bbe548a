"""Stand-ins for the networks, which say what a test tells them to."""

from sumtone import Restyler, Summarizer
from sumtone.models.editor.phrases import Entry, Phrasebook
from sumtone.models.protocols import Hypothesis
from sumtone.pipeline.editing import Editor
from sumtone.pipeline.register import Dial
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.support import Checker
from sumtone.text.words import words

STYLES = ["formal", "neutral", "informal"]
LEXICON = Lexicon({"obtained": 1.0, "acquired": 2.0, "got": -1.0})

CLOSED, CRACKS, COST, BUSES, SORRY = PASSAGES = [
    "The council closed the old bridge on Monday.",
    "Engineers found deep cracks in two of its piers.",
    "Repairs will cost 40,000 pounds and take six weeks.",
    "Buses will use the ring road until the work ends.",
    "Irena Voss, who leads the council, apologised to local traders.",
]
ARTICLE = " ".join(PASSAGES)


class Scripted:
    """A generator that proposes given texts, and likes a summary unless it has a disliked phrase.

    `texts` may be a function of the prompt.
    """

    def __init__(self, texts, *, ended=True, read=None, dislikes=()):
        self.texts, self.ended, self.read, self.dislikes = texts, ended, read, dislikes
        self.prompts = []

    def words_read(self, article):
        return self.read

    def search(self, prompts, beams):
        self.prompts += prompts
        proposed = (self.texts(prompt) if callable(self.texts) else self.texts for prompt in prompts)
        return [[Hypothesis(text, self.ended) for text in texts[:beams]] for texts in proposed]

    def score(self, prompt, summaries):
        return [[-30.0 * any(phrase in text for phrase in self.dislikes), 0.0] for text in summaries]


class Doubting:
    """An entailment model that gives 0.75, or what `doubts` has for a phrase that only the claim has."""

    def __init__(self, doubts):
        self.doubts = doubts

    def probabilities(self, premises, hypotheses):
        return [
            min((p for text, p in self.doubts.items() if text in claim and text not in premise), default=0.75)
            for premise, claim in zip(premises, hypotheses, strict=True)
        ]


class Literal:
    """An entailment model that believes whatever uses only its premise's words."""

    def probabilities(self, premises, hypotheses):
        pairs = zip(premises, hypotheses, strict=True)
        return [0.75 if set(words(claim)) <= set(words(premise)) else 0.125 for premise, claim in pairs]


def checker(**doubts):
    return Checker(Doubting(doubts))


def swapping(*swaps):
    """A generator with one rewrite for each dictionary of replacements."""

    def swapped(text, replacements):
        for old, new in replacements.items():
            text = text.replace(old, new)
        return text

    return Scripted(lambda prompt: [swapped(prompt.article, each) for each in swaps])


def restyler(*swaps, check=None):
    return Restyler(swapping(*swaps), Dial(STYLES, LEXICON), check)


class Willing:
    """An editor's network that wants every edit, and the earlier in `swaps` the more."""

    def __init__(self, swaps):
        self.phrasebook = Phrasebook(
            Entry(style, old, new, 10 - rank)
            for style in ("formal", "informal")
            for rank, (old, new) in enumerate(swaps.items())
        )

    def odds(self, sentence, edits):
        return [edit.entry.fit for edit in edits]


def editor(swaps, check=None):
    return Editor(Willing(swaps), LEXICON, check)


def summarizer(*texts, check=None, swaps=None, rerank=4, reword="none", **script):
    """`texts` are the hypotheses, or one function that gives them. `swaps` makes an editor."""
    generator = Scripted(texts[0] if callable(texts[0]) else texts, **script)
    editing = editor(swaps, check) if swaps else None
    return Summarizer(generator, Dial(STYLES, LEXICON, rerank, reword), check, editing)
