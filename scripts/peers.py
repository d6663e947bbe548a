"""The systems that sumtone is measured beside. Each takes articles and a register, and gives summaries."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from sumtone.evaluation.outputs import lead
from sumtone.store.cache import cached
from sumtone.store.hub import fetch
from sumtone.text.sentences import split_sentences
from sumtone.text.words import words

Peer = Callable[[list[str], str], list[str]]

BART, FLAN = "facebook/bart-large-cnn", "google/flan-t5-base"
_MANNERS = {"formal": "a formal, official", "neutral": "a plain, neutral", "informal": "a casual, friendly"}


def lead_3(articles: list[str], register: str) -> list[str]:
    return [lead(article) for article in articles]


class _Splitter:
    """What sumy asks of a tokenizer. Its own needs a download from NLTK."""

    language = "english"
    to_sentences = staticmethod(split_sentences)
    to_words = staticmethod(words)


def lexrank(articles: list[str], register: str) -> list[str]:
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    ranker = LexRankSummarizer(Stemmer("english"))
    ranker.stop_words = get_stop_words("english")
    documents = (PlaintextParser.from_string(article, _Splitter()).document for article in articles)
    return ["\n".join(map(str, ranker(document, 3))) for document in documents]


@cache
def _loaded(name: str) -> tuple[ctranslate2.Translator, Tokenizer]:
    """In int8 on CTranslate2, as sumtone's own models run."""

    def build(target: Path) -> None:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        from sumtone.models.convert import InMemory

        network, tokenizer = (
            kind.from_pretrained(fetch(name)) for kind in (AutoModelForSeq2SeqLM, AutoTokenizer)
        )
        InMemory(network, tokenizer, target).convert(str(target / "network"), quantization="int8")
        tokenizer.backend_tokenizer.save(str(target / "tokenizer.json"))

    folder = cached(f"peer-{name.replace('/', '-')}", build, print)
    return ctranslate2.Translator(str(folder / "network")), Tokenizer.from_file(
        str(folder / "tokenizer.json")
    )


def _generated(name: str, prompts: list[str], window: int, **settings: object) -> list[str]:
    translator, tokenizer = _loaded(name)
    tokenizer.enable_truncation(window)
    sources = [tokenizer.encode(" ".join(prompt.split())).tokens for prompt in prompts]
    results = translator.translate_batch(
        sources, beam_size=4, max_batch_size=4096, batch_type="tokens", **settings
    )
    return [tokenizer.decode([*map(tokenizer.token_to_id, each.hypotheses[0])]).strip() for each in results]


def bart(articles: list[str], register: str) -> list[str]:
    """With the settings of its generation_config.json, whose lengths count the start token."""
    return _generated(
        BART,
        articles,
        1024,
        target_prefix=[["<s>"]] * len(articles),
        min_decoding_length=55,
        max_decoding_length=141,
        length_penalty=2.0,
        no_repeat_ngram_size=3,
    )


def flan_t5(articles: list[str], register: str) -> list[str]:
    request = f"Summarize this text in two or three sentences, in {_MANNERS[register]} tone: "
    return _generated(
        FLAN,
        [request + article for article in articles],
        512,
        max_decoding_length=142,
        no_repeat_ngram_size=3,
    )


# Each with whether it heeds the register.
PEERS: dict[str, tuple[Peer, bool]] = {
    "lead-3": (lead_3, False),
    "lexrank": (lexrank, False),
    "bart-large-cnn": (bart, False),
    "flan-t5-base": (flan_t5, True),
}
