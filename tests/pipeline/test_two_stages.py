"""A summarizer with an editor: one plain summary, put into each register."""

import pytest
from scripted import ARTICLE, COST, CRACKS, checker, summarizer

from sumtone import Summarizer, SumtoneError
from sumtone.store.manifest import Manifest

PLAIN = "Engineers found cracks. Repairs will take six weeks."
SWAPS = {"found": "discovered", "take": "require"}


def test_the_registers_share_one_search_and_the_neutral_one_is_not_edited():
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


@pytest.mark.parametrize(("limit", "words"), [(None, 10), (10, 10), (9, 9), (8, 8)])
def test_a_limit_costs_a_register_its_wording_and_never_its_content(limit, words):
    loaded = summarizer(PLAIN, swaps={"found": "came across", "take": "go on"})
    assert len(loaded.summarize(ARTICLE, "informal", max_words=limit).summary.split()) == words


def test_the_editor_never_sees_a_speakers_label():
    loaded = summarizer("Unused.", swaps={"Ana": "Anna", "got": "was"})
    chat = "Ana: Lunch got moved. Can you come?\nRaj: Fine. You bring cups.\nAna: Good."
    assert loaded.summarize(chat, "formal").summary == chat.replace("got", "was").replace("\n", " ")


def test_an_editor_beside_a_model_with_other_styles_is_refused(smoke_model, tmp_path):
    manifest = Manifest.read(smoke_model)
    indicators = dict(zip(["polite", "plain", "blunt"], manifest.control.indicators.values(), strict=True))
    control = manifest.control.model_copy(update={"indicators": indicators})
    manifest.model_copy(update={"control": control}).write(tmp_path)
    (tmp_path / "editor.safetensors").touch()
    with pytest.raises(SumtoneError, match=r"no use for the styles .*polite"):
        Summarizer.load(tmp_path, check=False)


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ('It is "a disgrace."', 'Voss said "a disgrace" Buses run.', 'Voss said "a disgrace." Buses run.'),
        ("It is 'a disgrace'.", "Voss said 'a disgrace'", "Voss said 'a disgrace.'"),
        ('It is "Red". The "Red" Line shut.', 'The "Red" Line shut.', 'The "Red" Line shut.'),
        ("The traders left.", "The traders' Union left.", "The traders' Union left."),
    ],
)
def test_a_quotation_that_ends_a_sentence_gets_its_full_stop_back(source, written, expected):
    assert summarizer(written).summarize(f"{ARTICLE} {source}").summary == expected
