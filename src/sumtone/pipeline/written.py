"""A summary whose content is settled, and its wording in each register."""

from dataclasses import dataclass, replace

from sumtone.pipeline.editing import Editor
from sumtone.pipeline.register import Dial
from sumtone.pipeline.result import Summary, cited
from sumtone.scorers.support import Grounds, Verdict
from sumtone.text.documents import Document
from sumtone.text.endings import word_count
from sumtone.text.formats.blocks import row_cells
from sumtone.text.language import is_foreign
from sumtone.text.voice import is_first_person


@dataclass(frozen=True)
class Written:
    document: Document
    grounds: Grounds
    sentences: list[str]
    verdicts: list[Verdict] | None  # One a sentence, if checked.
    warnings: list[str]
    most_words: int | None  # In any register.

    def edited(self, style: str, editor: Editor) -> "Written":
        """An edited sentence keeps its evidence, and is no better supported than the step to it."""
        if is_foreign(self.document.text):
            return self
        sentences, verdicts = list(self.sentences), list(self.verdicts or ())
        for at, sentence in enumerate(self.sentences):
            label, body = self._parted(sentence)
            if row_cells(body):
                continue
            others = sum(map(word_count, sentences)) - word_count(body)
            text, support = editor.edited(body, style, self.most_words and self.most_words - others)
            if self.grounds.speakers and is_first_person(body) > is_first_person(text):
                continue  # It has lost who speaks.
            sentences[at] = label + text
            if verdicts:
                verdicts[at] = replace(verdicts[at], support=min(verdicts[at].support, support))
        return replace(self, sentences=sentences, verdicts=self.verdicts and verdicts)

    def summary(self, style: str, dial: Dial) -> Summary:
        text = " ".join(self.sentences)
        summary = Summary(self.document.id, style, text, dial.score(text), list(self.warnings))
        if self.verdicts is None:
            return summary
        checked = [
            cited(sentence, verdict, self.grounds.evidence(verdict), self.document)
            for sentence, verdict in zip(self.sentences, self.verdicts, strict=True)
        ]
        return replace(summary, supported=all(each.supported for each in checked), sentences=checked)

    def _parted(self, sentence: str) -> tuple[str, str]:
        """A speaker's label, if the sentence has one, and the rest."""
        name, colon, body = sentence.partition(": ")
        if body and any(set(name.split()) <= set(speaker.split()) for speaker in self.grounds.speakers):
            return name + colon, body
        return "", sentence
