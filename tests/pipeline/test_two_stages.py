"""A summarizer with a restyler: one plain summary, put into each register."""

import shutil

import pytest
from scripted import ARTICLE, COST, CRACKS, checker, summarizer

from sumtone import Summarizer, SumtoneError
from sumtone.store.manifest import Manifest

PLAIN = "Engineers found cracks. Repairs will take six weeks."
SWAPS = {"found": "discovered", "take": "require"}


def test_the_registers_share_one_search_and_the_neutral_one_is_not_restyled():
    loaded = summarizer(PLAIN, swaps=SWAPS)
    formal, neutral, informal = (each.summary for each in loaded.summarize_many([ARTICLE], "all"))
    assert formal == informal == "Engineers discovered cracks. Repairs will require six weeks."
    assert neutral == PLAIN
    assert [prompt.style for prompt in loaded._generator.prompts] == ["neutral"]


def test_a_rewrite_keeps_its_evidence_and_its_mark_and_takes_the_lower_support():
    plain = PLAIN.replace("will", "maybe")
    loaded = summarizer(plain, swaps=SWAPS, check=checker(discovered=0.625, maybe=0.25))
    first, second = loaded.summarize(ARTICLE, "formal").sentences
    assert (first.text, first.support, first.quote) == ("Engineers discovered cracks.", 0.625, CRACKS)
    assert (second.text, second.supported, second.quote) == ("Repairs maybe require six weeks.", False, COST)


def test_a_sentence_whose_rewrite_fails_stays_plain():
    summary = summarizer(PLAIN, swaps=SWAPS, check=checker(require=0.25)).summarize(ARTICLE, "formal")
    assert summary.summary == "Engineers discovered cracks. Repairs will take six weeks."
    assert (summary.supported, summary.warnings) == (True, [])


def test_a_summary_that_stays_wholly_plain_says_so():
    found = summarizer(PLAIN, swaps={".": " in 1999."}).summarize_many([ARTICLE], "all")
    assert [each.summary for each in found] == [PLAIN] * 3
    assert [len(each.warnings) for each in found] == [1, 0, 1]
    assert "no informal wording" in found[2].warnings[0]


@pytest.mark.parametrize(("limit", "words"), [(None, 10), (10, 10), (9, 8), (8, 8)])
def test_a_limit_costs_a_register_its_wording_and_never_its_content(limit, words):
    loaded = summarizer(PLAIN, swaps={"found": "came across", "take": "go on"})
    assert len(loaded.summarize(ARTICLE, "informal", max_words=limit).summary.split()) == words


def test_the_restyler_never_sees_a_speakers_label():
    loaded = summarizer("Unused.", swaps={"Ana": "Anna", "got": "was"})
    chat = "Ana: Lunch got moved. Can you come?\nRaj: Fine. You bring cups.\nAna: Good."
    assert loaded.summarize(chat, "formal").summary == chat.replace("got", "was").replace("\n", " ")


@pytest.fixture
def paired(smoke_model, tmp_path):
    for folder in (tmp_path / "model", tmp_path / "model/restyler"):
        shutil.copytree(smoke_model, folder)
    Manifest.read(folder).model_copy(update={"task": "restyle"}).write(folder)
    return folder.parent


def test_a_model_of_ones_own_uses_the_restyler_in_its_folder(paired, smoke_model):
    assert Summarizer.load(paired, check=False)._restyler is not None
    assert Summarizer.load(smoke_model, check=False)._restyler is None


def test_a_restyler_with_other_styles_is_refused(paired):
    manifest = Manifest.read(paired / "restyler")
    indicators = dict(zip(["polite", "plain", "blunt"], manifest.control.indicators.values(), strict=True))
    control = manifest.control.model_copy(update={"indicators": indicators})
    manifest.model_copy(update={"control": control}).write(paired / "restyler")
    with pytest.raises(SumtoneError, match=r"restyler knows .*polite"):
        Summarizer.load(paired, check=False)
