"""Entailment by a Hugging Face sequence classifier that was trained for natural language inference."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from typing import Any, Self

import torch
from safetensors import SafetensorError
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer, logging

from sumtone.errors import SumtoneError, first_line
from sumtone.scorers.pairs import Ids, Pair, PairClassifier
from sumtone.scorers.precision import native_bfloat16
from sumtone.scorers.weights import Floats
from sumtone.store.hub import fetch

_ENTAILMENT_NAMES = {"entailment", "entailed", "entails", "entail"}
# NLI models are trained on short pairs, so a longer window would only cost time.
_LONGEST_INPUT = 512


def read_labels(id2label: Mapping[int, str], name: str) -> tuple[str, ...]:
    """A config's labels in lower case, with entailment under that one name."""
    given = [str(id2label[index]) for index in sorted(id2label)]
    labels = tuple("entailment" if label.lower() in _ENTAILMENT_NAMES else label.lower() for label in given)
    if len(labels) < 2 or labels.count("entailment") != 1:
        raise SumtoneError(
            f"cannot tell which label of {name} means entailment (it has {', '.join(given)}); "
            "choose an NLI model, or name the labels under id2label in its config.json"
        )
    return labels


def _broken(token: str) -> str:
    return f"{token[:1]} {token[1:]}"


class PretrainedClassifier(PairClassifier):
    """Set `bfloat16` to False for probabilities that do not depend on the processor or the batch."""

    def __init__(self, network: Any, tokenizer: Any, labels: tuple[str, ...]) -> None:
        self.labels = labels
        self.bfloat16 = native_bfloat16()
        self.network = network.eval()
        self._tokenizer = tokenizer
        self._typed = "token_type_ids" in tokenizer.model_input_names
        self._padding = next(
            (value for value in (network.config.pad_token_id, tokenizer.pad_token_id) if value is not None), 0
        )
        # Where this model's control tokens go: (0 or 1 for a text's place, else None; token id; type id).
        example = tokenizer("a", "a", return_token_type_ids=True)
        places = zip(example.sequence_ids(), example["input_ids"], example["token_type_ids"], strict=True)
        self._template: list[tuple[int | None, int, int]] = []
        for text, run in groupby(places, key=lambda place: place[0]):
            self._template += islice(run, None if text is None else 1)
        # A SentencePiece vocabulary finds "[SEP]" in text even when told to split special tokens.
        self._spelled = {
            tokenizer.convert_tokens_to_ids(token): self._plain_ids(_broken(token))
            for token in tokenizer.all_special_tokens
            if token != tokenizer.unk_token
        }
        # RoBERTa's config counts two positions that it cannot use.
        positions = getattr(network.config, "max_position_embeddings", 0)
        usable = positions - 2 if 0 < positions < _LONGEST_INPUT else _LONGEST_INPUT
        self.window = min(tokenizer.model_max_length, usable) - (len(self._template) - 2)

    @classmethod
    def load(cls, name: str, revision: str | None = None) -> Self:
        folder = fetch(name, revision)
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            labels = read_labels(config.id2label, name)
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            network, loading = AutoModelForSequenceClassification.from_pretrained(
                folder,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            raise SumtoneError(
                f"cannot load {name} ({first_line(error)}); give a Hugging Face NLI model with safetensors "
                "weights, or a folder that `sumtone fit entailment` wrote"
            ) from error
        # Without its files, a tokenizer loads all the same, and reads every word as unknown.
        if not tokenizer.is_fast or len(tokenizer) <= 2 * len(tokenizer.all_special_tokens):
            raise SumtoneError(f"{name} has no usable tokenizer; save a tokenizer.json beside the model")
        if loading["missing_keys"]:
            raise SumtoneError(
                f"{name} has no weights for {min(loading['missing_keys'])}; choose a model trained for NLI"
            )
        return cls(network.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer, labels)

    def encode(self, text: str) -> Ids:
        text = text.encode("utf-8", "replace").decode()  # A lone surrogate would raise.
        # The unknown token's id also stands for rare characters, so its name is dealt with as text.
        if unknown := self._tokenizer.unk_token:
            text = text.replace(unknown, _broken(unknown))
        ids = self._plain_ids(text)
        return tuple(piece for token in ids for piece in self._spelled.get(token, (token,)))

    def _plain_ids(self, text: str) -> list[int]:
        encoded = self._tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return list(encoded["input_ids"])

    def _framed(self, pair: Pair) -> torch.Tensor:
        """(tokens, 2): the token and type ids of a pair among the model's control tokens."""
        return torch.tensor(
            [
                (token, kind)
                for text, control, kind in self._template
                for token in ((control,) if text is None else pair[text])
            ]
        )

    @torch.inference_mode()
    def classify_ids(self, pairs: Sequence[Pair]) -> Floats:
        rows = [self._framed(pair) for pair in pairs]
        inputs = {
            "input_ids": pad_sequence([row[:, 0] for row in rows], True, self._padding),
            "attention_mask": pad_sequence([torch.ones_like(row[:, 0]) for row in rows], True),
        }
        if self._typed:
            inputs["token_type_ids"] = pad_sequence([row[:, 1] for row in rows], True)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            logits = self.network(
                **{name: ids.to(self.network.device) for name, ids in inputs.items()}
            ).logits
        probabilities: Floats = logits.float().softmax(dim=1).cpu().numpy()
        return probabilities
