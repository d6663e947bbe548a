"""What a document's summary says: from the model's hypotheses to checked sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from sumtone.models.protocols import Generator, Hypothesis, Prompt
from sumtone.pipeline.inputs import opening_warnings
from sumtone.pipeline.length import fitting, shortened, trimmed
from sumtone.pipeline.register import Dial
from sumtone.pipeline.repair import Excerpt, Line, best_supported, repaired
from sumtone.pipeline.written import Written
from sumtone.scorers.support import Checker, Grounds, Verdict
from sumtone.text.documents import Document
from sumtone.text.endings import early_stops, with_quoted_stops, word_count
from sumtone.text.sentences import split_sentences
from sumtone.text.voice import is_first_person, named

_ENDED_EARLY = "no whole sentence fit, so one was ended early and may have lost a qualification"


class Draft:
    """Call `add` for each section or `quote` once, and then `finish`."""

    def __init__(
        self,
        document: Document,
        grounds: Grounds,
        style: str,
        max_words: int | None,
        dial: Dial,
        checker: Checker | None,
    ) -> None:
        self._document, self._grounds, self._style = document, grounds, style
        self._max_words, self._dial = max_words, dial
        self._judge = cache(partial(checker.verdict, grounds)) if checker else None
        self._sections: list[list[Line]] = []
        self._warnings = opening_warnings(document)
        self._quoted, self._most_words = False, max_words

    def add(self, source: str, hypotheses: Sequence[Hypothesis], generator: Generator) -> None:
        """Summarize one section."""
        score = partial(generator.score, Prompt(source, self._style))
        if (read := generator.words_read(source)) is not None:
            self._warnings.append(
                f"only the first {read:,} of {word_count(source):,} chosen words fit the model's window"
            )
        hypotheses = [
            replace(each, text=self._attributed(with_quoted_stops(each.text, source)))
            for each in hypotheses
            if each.text
        ]
        if not hypotheses:
            self._warnings.append("the model wrote nothing; it may need more training")
            return
        candidates = self._dial.ranked(fitting(hypotheses, self._max_words), self._style)
        if not candidates:
            candidates = [shortened(hypotheses[0].text, self._max_words, score)]
            self._warnings.append(_ENDED_EARLY)

        judge = self._judge
        sentences = best_supported(candidates, judge) if judge else split_sentences(candidates[0])
        text = " ".join(sentences)
        reworded = self._dial.reworded(text, self._style, source, score)
        if reworded != text and word_count(reworded) <= (self._max_words or word_count(reworded)):
            sentences = best_supported([reworded, text], judge) if judge else split_sentences(reworded)
        others = [each for candidate in candidates for each in split_sentences(candidate)]
        self._sections.append(
            repaired(sentences, others, judge, self._grounds, self._max_words) if judge else [*sentences]
        )

    def quote(self, places: Sequence[int], source_words: int) -> None:
        """Let the source's own passages be the summary, which no register may make longer than the source."""
        self._warnings.append(
            "the text is too short to summarize, so the result is made of its own sentences"
        )
        self._sections.append([Excerpt((place,)) for place in places])
        self._quoted, self._most_words = True, min(source_words, self._max_words or source_words)

    def finish(self) -> Written:
        verdicts: dict[str, list[Verdict]] = defaultdict(list)
        sections: list[list[str]] = []
        said: list[str] = []
        label = ""  # That of the sentence before.
        for lines in self._sections:
            before = len(said)
            for line in lines:
                if isinstance(line, str):
                    said += [] if line in said else [line]
                    label = ""
                    continue
                for place in line.passages:
                    text = self._spoken(self._grounds.passages[place].text, place, " ".join(said))
                    own = f"{self._grounds.passages[place].speaker}: "
                    text, label = text.removeprefix(label), own if text.startswith(own) else ""
                    if self._quoted or text not in said:  # Two questions may both be answered "Yes."
                        verdicts[text].append(Verdict(1.0, place, None))
                        said.append(text)
            sections.append(said[before:])

        sentences = trimmed(sections, self._max_words)
        if self._max_words and sentences and word_count(sentences[0]) > self._max_words:
            sentences = early_stops(sentences[0], self._max_words)[:1]
            self._warnings.append(_ENDED_EARLY)
        judged = None
        if judge := self._judge:
            judged = [verdicts[each].pop(0) if verdicts[each] else judge(each) for each in sentences]
        warnings = list(dict.fromkeys(self._warnings))
        return Written(self._document, self._grounds, sentences, judged, warnings, self._most_words)

    def _attributed(self, text: str) -> str:
        """The text with each "I" turned into the speaker of that sentence's evidence."""
        if not (self._grounds.speakers and is_first_person(text)):
            return text
        said = ""
        for sentence in split_sentences(text):
            place, _ = self._grounds.premise(sentence)
            said += " " + (self._spoken(sentence, place, said) if is_first_person(sentence) else sentence)
        return said.strip()

    def _spoken(self, sentence: str, place: int, before: str) -> str:
        speakers = self._grounds.speakers
        speaker = self._grounds.passages[place].speaker or (speakers[0] if len(speakers) == 1 else "")
        if speaker and is_first_person(sentence):
            return named(sentence, speaker, first=speaker not in before)
        return f"{speaker}: {sentence}" if speaker and len(speakers) > 1 else sentence
