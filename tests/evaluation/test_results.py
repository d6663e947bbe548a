from statistics import fmean, pstdev

import pytest

from sumtone.evaluation.outputs import Outputs
from sumtone.evaluation.results import evaluate
from sumtone.scorers import entailment
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.judge import Judge
from sumtone.scorers.rouge_sal import RougeSal
from sumtone.scorers.saliency import SaliencyTagger

pytestmark = pytest.mark.filterwarnings("ignore:with only")


def records(outputs, *metrics, **options):
    return {record["system"]: record for record in evaluate(outputs, metrics, **options).records()}


def test_the_test_is_paired():
    # Documents differ far more than the systems do, and "more" is a word longer on every one.
    short = ["word " * (index + 1) for index in range(200)]
    found = records(Outputs({"less": short, "more": [text + "x" for text in short], "same": short}), "length")
    assert found["more"]["intervals"]["length"][0] < found["less"]["length"] == 100.5
    assert found["more"]["p_values"]["length"] < 0.001
    assert found["same"]["p_values"]["length"] == 1
    assert "p_values" not in found["less"]


def test_novel_ngrams_are_pooled_and_can_be_undefined():
    outputs = Outputs({"s": ["a b c", "x y"]}, articles=["a b c", "a b c"])
    found = records(outputs, "novelty")["s"]
    assert (found["novel2"], found["novel3"], found["novel4"]) == (pytest.approx(100 / 3), 0, None)
    assert found["intervals"]["novel4"] is None


def test_cloze_recall_is_labelled_a_proxy_without_questions():
    systems, references = {"s": ["Ana left Rome.", "Nobody did."]}, [["Then, Ana left Oslo."], ["It is 5."]]
    proxy = records(Outputs(systems, references), "cloze")["s"]
    assert proxy["cloze_proxy"] == pytest.approx(100 / 3) and "cloze" not in proxy
    assert records(Outputs(systems, answers=[["Ana", "Rome", "Rome", "Li"], []]), "cloze")["s"]["cloze"] == 75


def test_the_proxy_warns_of_lower_case_references():
    with pytest.warns(UserWarning, match="no capitals"):
        records(Outputs({"s": ["ana left"]}, [["ana left"]]), "cloze")


def test_saliency_is_rougesals_recall():
    candidate, reference = "Ana Silva left.", "Ana Silva left Rome in 1999."
    [expected] = RougeSal(SaliencyTagger.load()).score_many([candidate], [reference])
    found = records(Outputs({"s": [candidate]}, [[reference]]), "rougesal", "saliency")["s"]
    assert (found["rougesal"], found["saliency"]) == pytest.approx((100 * expected.f1, 100 * expected.recall))
    assert 0 < found["saliency"] < found["rougesal"] < 100


def test_entailment_is_a_mean_over_sentences_under_the_best_reference(monkeypatch):
    class Containment:
        def probabilities(self, premises, hypotheses):
            return [
                float(hypothesis in premise) for premise, hypothesis in zip(premises, hypotheses, strict=True)
            ]

    monkeypatch.setattr(entailment, "load_entailment", lambda name: Containment())
    outputs = Outputs(
        {"s": ["Cats sleep. Pigs fly.", "Dogs bark."]},
        [["Nothing here.", "Cats sleep."], ["Dogs bark. They do so all night long."]],
    )
    found = records(outputs, "entailment", entailment_model="some/model")["s"]
    assert found["entailment"] == 75
    assert "entailment:some/model" in found["signature"]


def test_formality_improves_toward_each_systems_side():
    plain = ["The team finished the work.", "We got the results today."]
    formal = [
        "The committee subsequently concluded its deliberations.",
        "Considerable evidence was obtained.",
    ]
    casual = ["yeah we're kinda done lol", "dude, that stuff is awesome!"]
    outputs = Outputs({"up": formal, "base": plain, "informal": casual, "chat": casual, "unasked": casual})
    found = records(outputs, "formality", baseline="base", informal=["chat"])
    lexicon = Lexicon.load()
    for field, score in [
        ("formality_lexical", lambda texts: [lexicon.score(text) for text in texts]),
        ("formality_judge", Judge.load().score),
    ]:
        base, shift = score(plain), fmean(score(casual)) - fmean(score(plain))
        assert (found["base"][field], found["base"][f"{field}_sd"]) == pytest.approx(
            (fmean(base), pstdev(base))
        )
        assert found["chat"][f"{field}_shift"] == pytest.approx(shift / pstdev(base), rel=1e-4)
        gain = -100 * shift / abs(fmean(base))
        gains = [found[system][f"{field}_improvement"] for system in ("informal", "chat", "unasked")]
        assert gains == pytest.approx([gain, gain, -gain], rel=1e-4)
        assert gain > 0 and found["up"][f"{field}_improvement"] > 0


def test_one_document_has_no_intervals_or_tests():
    found = records(Outputs({"a": ["x"], "b": ["x y"]}), "length")["b"]
    assert (found["length"], found["intervals"], found["p_values"]) == (2, {"length": None}, {"length": None})
