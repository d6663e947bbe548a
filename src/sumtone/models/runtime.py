"""A saved model behind the `Generator` protocol, on CTranslate2."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from sumtone.errors import SumtoneError, first_line
from sumtone.models.codec import Codec
from sumtone.models.protocols import Hypothesis, Prompt
from sumtone.store.cache import cached
from sumtone.store.hub import fetch
from sumtone.store.manifest import MODEL_FORMAT, WEIGHTS, Manifest, damaged
from sumtone.store.tensors import read_tensors

_CONVERSION_VERSION = 1
# Bounds memory: BART-large's decoder holds 100 kB for each source token of a batch.
_SOURCE_TOKENS_A_BATCH = 4096


def _cache_name(folder: Path, manifest: Manifest, quantization: str) -> str:
    digest = hashlib.sha256(manifest.model_dump_json(include={"base", "adapter"}).encode())
    try:
        with (folder / WEIGHTS).open("rb") as weights:
            digest.update(hashlib.file_digest(weights, "sha256").digest())
    except OSError as error:
        raise damaged(folder / WEIGHTS, str(error.strerror)) from error
    return f"model-v{_CONVERSION_VERSION}-{quantization}-{digest.hexdigest()[:16]}"


def converted(
    folder: Path, quantization: str = "int8", note: Callable[[str], None] = lambda message: None
) -> Path:
    """A saved model's folder in the cache, which its first use fills."""
    manifest = Manifest.read(folder)

    def build(target: Path) -> None:
        read_tensors(folder / WEIGHTS, MODEL_FORMAT)  # Damage is reported before any long work.
        if manifest.base:
            fetch(manifest.base.name, manifest.base.revision, note)
        note(f"Preparing the model to {manifest.task}. This happens once.")
        from sumtone.models.convert import convert

        convert(folder, target, quantization, note)

    return cached(_cache_name(folder, manifest, quantization), build, note)


class Runtime:
    def __init__(
        self, folder: Path, quantization: str = "int8", note: Callable[[str], None] = lambda message: None
    ) -> None:
        manifest, cache = Manifest.read(folder), converted(folder, quantization, note)
        network = cache / "network"
        try:
            self._translator = ctranslate2.Translator(str(network))
            tokenizer = Tokenizer.from_file(str(cache / "tokenizer.json"))
            self._tokens: list[str] = json.loads((network / "shared_vocabulary.json").read_bytes())
        except Exception as error:  # tokenizers raises plain Exception.
            raise SumtoneError(
                f"the converted model is damaged ({first_line(error)}); delete {cache} and run again"
            ) from error
        self._ids = {token: index for index, token in enumerate(self._tokens)}
        self.codec = Codec(tokenizer, manifest.framing, manifest.control)

    def words_read(self, article: str) -> int | None:
        return self.codec.words_read(article)

    def _spell(self, ids: Sequence[int]) -> list[str]:
        return [self._tokens[index] for index in ids]

    def _prefix(self, prompt: Prompt) -> list[str]:
        return self._spell(self.codec.decoder_start(prompt.style)[1:])  # CTranslate2 adds the first itself.

    def search(self, prompts: Sequence[Prompt], beams: int) -> list[list[Hypothesis]]:
        if not prompts:
            return []
        framing = self.codec.framing
        given = len(self._prefix(prompts[0]))
        # No n-gram blocking: over subwords, it corrupts a name's second mention.
        results = self._translator.translate_batch(
            [self._spell(self.codec.source(prompt)) for prompt in prompts],
            target_prefix=[self._prefix(prompt) for prompt in prompts] if given else None,
            beam_size=beams,
            num_hypotheses=beams,
            max_batch_size=_SOURCE_TOKENS_A_BATCH,
            batch_type="tokens",
            max_input_length=0,  # The codec has truncated, and knows that it did.
            min_decoding_length=given + 1,
            max_decoding_length=given + framing.max_summary_tokens,
            return_end_token=True,
        )

        def hypothesis(tokens: list[str]) -> Hypothesis:
            ids = [self._ids[token] for token in tokens[given:]]
            return Hypothesis(self.codec.text(ids), ended=ids[-1] == framing.end)

        return [[hypothesis(tokens) for tokens in result.hypotheses] for result in results]

    def score(self, prompt: Prompt, summaries: Sequence[str]) -> list[list[float]]:
        prefix = self._prefix(prompt)
        results = self._translator.score_batch(
            [self._spell(self.codec.source(prompt))] * len(summaries),
            # CTranslate2 adds the end token itself.
            [prefix + self._spell(self.codec.target(summary)[:-1]) for summary in summaries],
            max_batch_size=_SOURCE_TOKENS_A_BATCH // 2,
            batch_type="tokens",
            max_input_length=0,
        )
        return [result.log_probs[len(prefix) :] for result in results]
