"""The editor: its labels, its network, and training it."""

import math
from pathlib import Path

import pytest
import tiny
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from sumtone import Summarizer, SumtoneError
from sumtone.models.editor.layout import REACH
from sumtone.models.editor.network import EditorNetwork
from sumtone.models.editor.phrases import Entry
from sumtone.models.editor.runtime import EditScorer
from sumtone.training.editor_examples import counted, is_useful, read_phrasebook, read_verdicts
from sumtone.training.fit_editor import loss_of, with_counts

PHRASES = """\
phrase\tsubstitute\tstyle\tfit
got\tobtained\tformal\t6
got\tbecame\tformal\t
to\tuntil\tformal\t4
got to\thad to\tformal\t7.5
is\t's\tinformal\t9
"""
THINGS = ["cups", "pens", "milk", "tea", "rope", "nails", "chairs", "soap"]
STATES = ["cold", "late", "dark", "tired", "wet", "angry", "old", "warm"]


def verdict(sentence, substitute, verdict, phrase="got"):
    return {"sentence": sentence, "phrase": phrase, "substitute": substitute, "verdict": verdict}


ROWS = [
    verdict(f"{who} got {what}.", verb, "good" if what in objects else "wrong")
    for who in ("We", "They", "You", "I", "She")
    for verb, objects in (("obtained", THINGS), ("became", STATES))
    for what in THINGS + STATES
]


@pytest.fixture
def judged(phrases, tmp_path):
    return lambda *rows: read_verdicts(
        [Path(tiny.write_rows(tmp_path / "rows.jsonl", rows))], read_phrasebook(phrases)
    )


@pytest.fixture(scope="module")
def phrases(tmp_path_factory):
    path = tmp_path_factory.mktemp("phrases") / "phrases.tsv"
    path.write_text(PHRASES)
    return path


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A random DeBERTa-v3, with weights so large that inputs matter."""
    folder, special = tmp_path_factory.mktemp("deberta"), ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
    pieces = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    pieces.pre_tokenizer = pre_tokenizers.Whitespace()
    pieces.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    texts = [PHRASES, "a", *(row["sentence"] for row in ROWS)]
    pieces.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=special, show_progress=False))
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, pad_token="[PAD]").save_pretrained(folder)
    config = transformers.DebertaV2Config(
        vocab_size=pieces.get_vocab_size(),
        hidden_size=32,
        pooler_hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=2,
        initializer_range=0.2,
        relative_attention=True,
        position_biased_input=False,
        share_att_key=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        id2label=dict(enumerate(["contradiction", "entailment", "neutral"])),
    )
    torch.manual_seed(0)
    transformers.DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    return str(folder)


def odds(network, sentence, edits):
    with torch.no_grad():
        return network(*(torch.tensor(each)[None] for each in network.layout.inputs(sentence, edits)))[0]


def test_a_verdict_is_on_the_phrases_first_use(judged):
    (row,) = judged(verdict("Ana got tea, and got tired.", "became", " Wrong"))
    assert [(edit.start, edit.entry.fit, found) for edit, found in row.verdicts.items()] == [(4, 5, "wrong")]


def test_an_example_is_not_told_its_own_verdict(judged, phrases):
    kinds = ["good", "good", "weak", "wrong"]
    rows = judged(
        *(verdict(f"We got {what}.", "obtained", kind) for what, kind in zip(THINGS, kinds, strict=False))
    )

    def counts(own):
        found = with_counts(rows, counted(read_phrasebook(phrases), rows), own=own)
        return [
            (edit.entry.good, edit.entry.weak, edit.entry.wrong) for row in found for edit in row.verdicts
        ]

    assert counts(True) == [(1, 1, 1), (1, 1, 1), (2, 0, 1), (2, 1, 0)]
    assert counts(False) == [(2, 1, 1)] * 4


def test_a_substitute_that_is_seldom_good_is_dropped_after_a_fair_trial():
    counts = [(0, 1, 2), (0, 2, 2), (1, 2, 2), (1, 2, 3)]
    assert [is_useful(Entry("formal", "a", "b", 5, *each)) for each in counts] == [True, False, True, False]


def test_an_edit_has_the_distances_that_it_would_have_in_place(base, phrases):
    offers = [edit for edit in read_phrasebook(phrases).offers("We got to tea.") if edit.entry.new == "until"]
    offers += [
        edit for edit in read_phrasebook(phrases).offers("We got to tea.") if edit.entry.new == "had to"
    ]
    inputs = EditorNetwork(base, None, 2).layout.inputs("We got to tea.", offers)
    seen = [
        (row - REACH)[~hidden].tolist() for row, hidden in zip(inputs.distances, inputs.hidden, strict=True)
    ]
    assert seen[0] == [0, -1, -2, -3, -4, -5, -6]
    assert seen[7:] == [[3, 2, 1, -1, -2, -3, 0], [2, 1, -2, -3, -4, 0, -1], [3, 2, -1, -2, -3, 1, 0]]


def test_the_sentence_is_read_as_stock_transformers_reads_it(base, phrases):
    network, sentence = EditorNetwork(base, None, 2), "We got to tea and it is cold."
    offers, found = read_phrasebook(phrases).offers(sentence), []
    network.body.encoder.layer[-1].output.register_forward_hook(lambda _, __, states: found.append(states))
    odds(network, sentence, offers)
    ids = transformers.AutoTokenizer.from_pretrained(base)(sentence, return_tensors="pt").input_ids
    stock = transformers.AutoModel.from_pretrained(base)(ids).last_hidden_state
    torch.testing.assert_close(found[0][:, : ids.shape[1]], stock, atol=1e-4, rtol=0)


def test_an_edits_odds_do_not_depend_on_the_others_or_on_the_runtime(base, phrases, tmp_path):
    network, phrasebook, sentence = (
        EditorNetwork(base, None, 2),
        read_phrasebook(phrases),
        "We got to tea and it is cold.",
    )
    offers = phrasebook.offers(sentence)
    together = odds(network, sentence, offers)
    torch.testing.assert_close(together, torch.cat([odds(network, sentence, [edit]) for edit in offers]))
    network.export(tmp_path, int8=False)
    assert EditScorer(tmp_path, []).odds(sentence, offers) == pytest.approx(together.tolist(), abs=1e-4)


def test_the_loss_is_a_weighted_mean_over_edits_whatever_the_padding(base, judged):
    network = EditorNetwork(base, None, 2)
    rows = judged(
        verdict("We got tea.", "obtained", "good"),
        verdict("We got tea.", "became", "wrong"),
        verdict("It is a long way to tea.", "until", "weak", "to"),
    )
    (good, wrong), (weak,) = (odds(network, row.sentence, [*row.verdicts]).sigmoid().tolist() for row in rows)
    expected = -(math.log(good) + math.log(1 - wrong) + 0.3 * math.log(1 - weak)) / 2.3
    assert loss_of(network, rows).item() == pytest.approx(expected, abs=1e-5)


def test_a_fitted_editor_reads_the_context_and_serves_the_model_beside_it(
    cli, base, phrases, smoke_model, tmp_path
):
    for name in ("manifest.json", "weights.safetensors", "config.json", "tokenizer.json"):
        (tmp_path / name).write_bytes((smoke_model / name).read_bytes())
    rows, out = tiny.write_rows(tmp_path / "rows.jsonl", ROWS), tmp_path / "editor.safetensors"
    result = cli("fit", "editor", rows, "--phrases", phrases, "--base", base, "--epochs", 40, "--out", out)
    assert result.returncode == 0, result.stderr
    found = Summarizer.load(tmp_path, check=False).summarize("We got tea. They got tired.", "formal")
    assert found.summary == "We obtained tea. They became tired."
    unedited = Summarizer.load(tmp_path, check=False, reword="none").summarize("We got tea.", "formal")
    assert unedited.summary == "We got tea."


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"substitute": "got"}, "no phrase"),
        ({"style": "posh"}, "line 1: the style is 'posh'"),
        *(({"fit": fit}, "from 0 to 10") for fit in (11, "high", "nan", [1])),
    ],
)
def test_an_unusable_phrasebook_is_refused(tmp_path, change, message):
    row = {"phrase": "got", "substitute": "obtained", "style": "formal"} | change
    with pytest.raises(SumtoneError, match=message):
        read_phrasebook(Path(tiny.write_rows(tmp_path / "phrases.jsonl", [row])))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (verdict("We had tea.", "obtained", "good"), "no edit of 'got'"),
        (verdict("We got tea.", "obtained", "fine"), "choose from good, weak, wrong"),
    ],
)
def test_an_unusable_verdict_is_refused(judged, row, message):
    with pytest.raises(SumtoneError, match=message):
        judged(row)
