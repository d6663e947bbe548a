"""Text to token ids and back, with the style's indicators in place. Shared by training and inference."""

import re
from collections.abc import Sequence

from tokenizers import Tokenizer

from sumtone.models.protocols import Prompt
from sumtone.store.manifest import Control, Framing

_SURROGATE = re.compile("[\ud800-\udfff]")
# No vocabulary's tokens average this many characters, so text beyond it cannot reach the window.
_CHARACTERS_PER_TOKEN = 32


class Codec:
    def __init__(self, tokenizer: Tokenizer, framing: Framing, control: Control) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A literal "</s>" in a document is text.
        self.tokenizer = tokenizer
        self.framing = framing
        self.control = control
        indicators = {"symmetric": 2, "single": 1}.get(control.placement, 0)
        self._room = framing.window - len(framing.source_start) - len(framing.source_end) - indicators

    def _ids(self, text: str) -> list[int]:
        # Summarizers are pretrained on articles without line breaks.
        flat = " ".join(_SURROGATE.sub("\ufffd", text).split())
        ids: list[int] = self.tokenizer.encode(flat, add_special_tokens=False).ids
        return ids

    def _article_ids(self, article: str) -> tuple[list[int], bool]:
        """The tokens that fit the window, and whether that is all of them."""
        flat = " ".join(article.split())
        limit = self._room * _CHARACTERS_PER_TOKEN
        ids = self._ids(flat[:limit])
        return ids[: self._room], len(ids) <= self._room and len(flat) <= limit

    def words_read(self, article: str) -> int | None:
        ids, whole = self._article_ids(article)
        return None if whole else len(self.text(ids).split())

    def source(self, prompt: Prompt) -> list[int]:
        """The encoder's input. Indicators are added after truncation, so the closing one always survives."""
        ids, _ = self._article_ids(prompt.article)
        opening, closing = self.control.indicators[prompt.style]
        if self.control.placement == "symmetric":
            ids = [opening, *ids, closing]
        elif self.control.placement == "single":
            ids = [opening, *ids]
        return [*self.framing.source_start, *ids, *self.framing.source_end]

    def decoder_start(self, style: str) -> list[int]:
        """What the decoder is given before the summary's first token."""
        opening, _ = self.control.indicators[style]
        return [*self.framing.decoder_start, *([opening] if self.control.placement == "prefix" else [])]

    def target(self, summary: str) -> list[int]:
        """A summary's tokens. One that is cut short gets no end token, which would teach stopping there."""
        return [*self._ids(summary), self.framing.end][: self.framing.max_summary_tokens]

    def text(self, ids: Sequence[int]) -> str:
        return " ".join(self.tokenizer.decode(list(ids), skip_special_tokens=True).split())
