import json
import string

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, BertModel, BertTokenizer

from sumtone.errors import SumtoneError
from sumtone.scorers.entailment import load_entailment
from sumtone.scorers.nli import read_labels

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[", "]", "?", "sep", "unk", *string.ascii_lowercase]
LABELS = {0: "NEUTRAL", 1: "CONTRADICTION", 2: "ENTAILMENT"}


def save_model(folder, kind=BertForSequenceClassification):
    torch.manual_seed(0)
    sizes = {"hidden_size": 6, "num_attention_heads": 2, "intermediate_size": 5, "num_hidden_layers": 1}
    config = BertConfig(
        vocab_size=len(PIECES), max_position_embeddings=24, id2label=LABELS, initializer_range=0.7, **sizes
    )
    network = kind(config).eval()
    tokenizer = BertTokenizer({piece: index for index, piece in enumerate(PIECES)}, padding_side="left")
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return network, tokenizer


def test_a_batch_equals_transformers_on_one_pair_at_a_time(tmp_path):
    network, tokenizer = save_model(tmp_path)
    model = load_entailment(str(tmp_path))
    model.bfloat16 = False
    premises, hypotheses = ["a b c d e f g h", "c", "d e"], ["a b", "e f g", "z"]
    inputs = [tokenizer(*pair, return_tensors="pt") for pair in zip(premises, hypotheses, strict=True)]
    expected = [network(**one).logits.softmax(dim=1)[0, 2].item() for one in inputs]
    assert np.ptp(expected) > 0.01
    assert model.probabilities(premises, hypotheses) == pytest.approx(expected, abs=1e-5)


def test_control_tokens_surrogates_and_long_or_empty_texts(tmp_path):
    save_model(tmp_path)
    model = load_entailment(str(tmp_path))
    assert " ".join(PIECES[index] for index in model.encode("[SEP] [UNK] \ud800")) == "[ sep ] [ unk ] ?"
    found = model.classify(["a b " * 90, "", "a"], ["c d " * 40, "a", ""])
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)


def test_two_labels_are_enough():
    assert read_labels({1: "not_entailment", 0: "Entailed"}, "m") == ("entailment", "not_entailment")


def test_unusable_models_are_refused_with_the_reason(tmp_path):
    with pytest.raises(SumtoneError, match="cannot load"):
        load_entailment(str(tmp_path))
    network, _ = save_model(tmp_path, BertModel)
    with pytest.raises(SumtoneError, match="no weights for classifier"):
        load_entailment(str(tmp_path))
    (tmp_path / "model.safetensors").unlink()
    torch.save(network.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(SumtoneError, match=r"cannot load .* safetensors"):
        load_entailment(str(tmp_path))
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"id2label": {0: "LABEL_0", 1: "LABEL_1"}}))
    with pytest.raises(SumtoneError, match=r"which label .* LABEL_0, LABEL_1"):
        load_entailment(str(tmp_path))


def test_a_model_without_its_tokenizer_is_refused(tmp_path):
    save_model(tmp_path)
    for file in tmp_path.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(SumtoneError, match="tokenizer"):
        load_entailment(str(tmp_path))


@pytest.mark.real_model
def test_the_default_model():
    model = load_entailment()
    premises = ["The council closed the bridge on Monday."] * 3
    hypotheses = ["The bridge was closed.", "The bridge was never closed.", "The bridge is old."]
    found = model.classify(premises, hypotheses)
    assert [model.labels[best] for best in found.argmax(axis=1)] == ["entailment", "contradiction", "neutral"]
    model.bfloat16 = False
    np.testing.assert_allclose(found, model.classify(premises, hypotheses), atol=0.02)
    # Ids 0 to 3 are this model's control tokens, which its vocabulary also holds as pieces of text.
    assert min(model.encode("a [SEP] [CLS] ［SEP］ [PAD] [UNK] \ud800")) > 3
    model.window = 60
    premise = "Rain fell on the hills for most of the week. " * 12 + premises[0]
    assert model.probabilities([premise], hypotheses[:1])[0] > 0.8
