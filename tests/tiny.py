"""Tiny corpora, models and runs for the tests of models and training."""

import json

import torch

from sumtone.models.backbone import Backbone
from sumtone.models.pointer.model import PointerGenerator, control_of, framing_of
from sumtone.models.pointer.vocabulary import Vocabulary
from sumtone.models.seq2seq import Seq2Seq
from sumtone.store.manifest import Adapter, Manifest, Pointer
from sumtone.training.recipe import Recipe

STYLES = ["formal", "neutral", "informal"]
ROWS = [
    {
        "id": place,
        "article": f"The {place} was closed on {day}, and people were told to stay away"
        + " all day" * extra
        + ".",
        "formal": f"The {place} was subsequently closed.",
        "neutral": f"The {place} closed on {day}.",
        "informal": f"Yeah, the {place} got shut.",
    }
    for extra, (place, day) in enumerate(
        [
            ("bridge", "Monday"),
            ("school", "Friday"),
            ("park", "Sunday"),
            ("road", "Monday"),
            ("shop", "Friday"),
        ]
    )
]
TEXTS = [value for row in ROWS for value in row.values()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def read_log(folder, event):
    records = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return [record for record in records if record["event"] == event]


def recipe(folder, stages, *, rows=ROWS, model=None, **tables):
    data = write_rows(folder / "rows.jsonl", rows)
    return Recipe.model_validate(
        {
            "precision": "float32",
            "model": model or {"base": "tiny-bart", "max_summary_tokens": 12},
            "data": {"train": data, "validation": data},
            "stages": stages,
            **tables,
        }
    )


def pretrained(folder, family, **tokenizer_settings):
    """A folder that stands in for a pretrained model. Its weights are large, so that inputs matter."""
    torch.manual_seed(0)
    backbone = Backbone.tiny(f"tiny-{family}", TEXTS)
    for weight in backbone.network.parameters():
        if weight.dim() == 2:
            weight.data.normal_(std=0.1)
    backbone.network.save_pretrained(folder)
    for name, value in tokenizer_settings.items():
        setattr(backbone.tokenizer, name, value)
    if tokenizer_settings:
        backbone.tokenizer(["a", "a b"], padding=True, truncation=True, max_length=4)  # These get saved too.
    backbone.tokenizer.save_pretrained(folder)
    return str(folder)


def adapted(base, placement="prefix", *, encoder=False, window=400):
    """A model whose adapter is random, where a new one's would change nothing."""
    backbone = Backbone.pretrained(base, None)
    manifest = Manifest(
        kind="seq2seq",
        base=backbone.base,
        adapter=Adapter(rank=3, alpha=6, encoder=encoder),
        control=backbone.control(placement, STYLES),
        framing=backbone.framing("", window, 9),
        own_lexicon=False,
        recipe={},
    )
    model = Seq2Seq(backbone, manifest)
    torch.manual_seed(1)
    for weight in model.weights().values():
        weight.data = (0.1 * torch.randn_like(weight)).half().float()
    return model


def pointer(placement="symmetric", *, words=20, steps=12, fewest=0, coverage=True):
    """A random pointer-generator whose dimensions all differ, with weights so large that inputs matter."""
    manifest = Manifest(
        kind="pointer",
        base=None,
        adapter=None,
        pointer=Pointer(embedding_size=3, hidden_size=5, min_summary_tokens=fewest),
        control=control_of(placement, STYLES),
        framing=framing_of(400, steps),
        own_lexicon=False,
        recipe={},
    )
    model = PointerGenerator(Vocabulary.of(TEXTS, words), manifest)
    torch.manual_seed(0)
    for name, weight in model.weights().items():
        weight.data.normal_(std=0.7 if coverage or name != "coverage" else 0)
    return model


def brevity(prompts, completions, **columns):
    return [-len(text) / 50 for text in completions]


def broken_after_validation(prompts, completions, **columns):
    """Validation scores one summary a prompt; training scores several."""
    return [float("nan") if len(prompts) > 3 * len(ROWS) else 0.0] * len(prompts)


def silence(prompts, completions, **columns):
    return [-len(text) for text in completions]
