import json
import re

import pytest

import sumtone
from sumtone.scorers.judge import Judge
from sumtone.store.assets import ASSETS, DEFAULT_MODEL
from sumtone.store.manifest import WEIGHTS, Manifest
from sumtone.training.recipe_files import load_recipe

EXAMPLE = ASSETS / "example.txt"


def test_the_bundled_recipe_is_the_one_that_made_the_shipped_model():
    recipe = load_recipe("plain", ["data.train=a", "data.validation=b"])
    recorded = Manifest.read(DEFAULT_MODEL).recipe
    assert recorded | {"data": None} == recipe.model_dump(mode="json", exclude_defaults=True) | {"data": None}


def test_the_shipped_files_stay_within_their_budget():
    def size(folder):
        return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())

    assert (DEFAULT_MODEL / WEIGHTS).stat().st_size <= 20e6
    assert size(ASSETS) <= 45e6


@pytest.mark.real_model
def test_the_demo_gives_three_registers_in_order_with_the_documents_numbers(cli):
    result = cli("summarize", EXAMPLE, "--formality", "all", "--json")
    summaries = [json.loads(line)["summary"] for line in result.stdout.splitlines()]
    formal, neutral, informal = Judge.load().score(summaries)
    assert formal > neutral > informal
    numbers = set(re.findall(r"\d+", EXAMPLE.read_text()))
    for summary in summaries:
        assert "Harbor Street" in summary
        assert set(re.findall(r"\d+", summary)) <= numbers
        assert summary.endswith(".")


@pytest.mark.real_model
@pytest.mark.parametrize("max_words", [15, 35])
def test_the_python_api_keeps_to_a_limit_and_repeats_itself(max_words):
    first, second = (
        sumtone.summarize(EXAMPLE.read_text(), "informal", max_words=max_words) for _ in range(2)
    )
    assert first == second
    assert 5 <= len(first.summary.split()) <= max_words
    assert first.summary.endswith(".")
