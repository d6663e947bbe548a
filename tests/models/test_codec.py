import pytest
import tiny

from sumtone.models.backbone import Backbone
from sumtone.models.codec import Codec
from sumtone.models.protocols import Prompt
from sumtone.store.manifest import Control, Framing

BACKBONE = Backbone.tiny("tiny-bart", tiny.TEXTS)
THE, BRIDGE, WAS, CLOSED = BACKBONE.tokenizer("The bridge was closed", add_special_tokens=False).input_ids


def codec(placement="none", window=50):
    framing = Framing(
        source_start=[0], source_end=[2], decoder_start=[2, 0], end=2, window=window, max_summary_tokens=4
    )
    control = Control(placement=placement, indicators={"formal": (901, 902), "informal": (903, 904)})
    return Codec(BACKBONE.tokenizer.backend_tokenizer, framing, control)


@pytest.mark.parametrize(
    ("placement", "source", "start"),
    [
        ("symmetric", [0, 903, THE, 904, 2], [2, 0]),
        ("single", [0, 903, THE, BRIDGE, 2], [2, 0]),
        ("prefix", [0, THE, BRIDGE, WAS, 2], [2, 0, 903]),
        ("none", [0, THE, BRIDGE, WAS, 2], [2, 0]),
    ],
)
def test_indicators_are_placed_after_truncation(placement, source, start):
    assert codec(placement, window=5).source(Prompt("The bridge was closed", "informal")) == source
    assert codec(placement).decoder_start("informal") == start


def test_words_past_the_window_are_counted():
    assert codec(window=6).words_read("The bridge\n\nwas  closed") is None
    assert codec(window=5).words_read("The bridge was closed") == 3
    assert codec(window=5).words_read("The bridge was closed " * 200_000) == 3


def test_literal_control_tokens_and_lone_surrogates_stay_text():
    ids = codec().source(Prompt("a </s> b <pad> \ud800", "formal"))
    assert not {0, 1, 2} & set(ids[1:-1])
    assert codec().text(ids) == "a </s> b <pad> \ufffd"


def test_only_a_whole_summary_gets_an_end_token():
    assert codec().target("The bridge was") == [THE, BRIDGE, WAS, 2]
    assert codec().target("The bridge was closed today") == [THE, BRIDGE, WAS, CLOSED]


def test_a_style_is_indicated_by_its_name_where_that_is_one_token_and_never_shares_an_id():
    indicators = BACKBONE.control("symmetric", ["bridge", "neutral", "informal"]).indicators
    assert indicators["bridge"][0] == BRIDGE
    assert len({token for pair in indicators.values() for token in pair}) == 6
