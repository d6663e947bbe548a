"""A summary whose content is settled, and its wording in each register."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sumtone.pipeline.register import Dial
from sumtone.pipeline.restyler import Request, Rewrite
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

    def requests(self, style: str) -> dict[int, Request]:
        """What to ask of the restyler, by sentence. The words to spare are shared out evenly."""
        if not self.sentences or is_foreign(self.document.text):
            return {}
        spare = None
        if self.most_words is not None:
            spare = (self.most_words - sum(map(word_count, self.sentences))) // len(self.sentences)
        bodies = {at: self._parted(sentence)[1] for at, sentence in enumerate(self.sentences)}
        return {
            at: Request(body, style, None if spare is None else word_count(body) + spare)
            for at, body in bodies.items()
            if not row_cells(body)
        }

    def restyled(self, style: str, rewrites: Mapping[Request, Rewrite | None]) -> "Written":
        """A rewritten sentence keeps its evidence, and is no better supported than the step to it."""
        sentences, verdicts = list(self.sentences), list(self.verdicts or ())
        requests = self.requests(style)
        for at, request in requests.items():
            text, support = rewrites[request] or (request.text, 1.0)
            if self.grounds.speakers and is_first_person(request.text) > is_first_person(text):
                continue  # It has lost who speaks.
            sentences[at] = self._parted(sentences[at])[0] + text
            if verdicts:
                verdicts[at] = replace(verdicts[at], support=min(verdicts[at].support, support))
        warnings = list(self.warnings)
        if requests and not any(rewrites[request] for request in requests.values()):
            warnings.append(f"no {style} wording was sure to keep the meaning, so the plain one stays")
        return replace(self, sentences=sentences, verdicts=self.verdicts and verdicts, warnings=warnings)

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
