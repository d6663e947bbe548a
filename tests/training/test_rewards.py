import math
import sys
from statistics import fmean, stdev

import pytest
import scripted
import tiny

from sumtone.errors import SumtoneError
from sumtone.models.protocols import Prompt
from sumtone.scorers.formality import Lexicon
from sumtone.scorers.repetition import repetition
from sumtone.training.corpus import Example
from sumtone.training.oracle import lexicon_oracle
from sumtone.training.recipe import Stage
from sumtone.training.rewards import Reward, build_reward
from sumtone.training.trainer import train

LEXICON = Lexicon({"hence": 2.0, "obtain": 1.0, "got": -1.0, "yeah": -3.0})


def reward_of(settings, text, style="formal", reference="Obtain.", lexicon=LEXICON, article="article"):
    (parsed,) = Stage.model_validate({"steps": 1, "rewards": [settings]}).rewards
    example = Example(Prompt(article, style), reference, {"limit": 3})
    return build_reward(parsed, lexicon_oracle(lexicon), tiny.STYLES)([example], [text])[0]


def test_the_formality_reward_is_equation_7():
    assert [reward_of("formality", "hence got", style) for style in tiny.STYLES] == [1, 0, -1]  # (4 - 1) / 3
    assert reward_of({"name": "formality", "direction": "informal"}, "hence got", "formal") == -1


@pytest.mark.parametrize(
    ("text", "style", "reference", "expected"),
    [
        ("Hence.", "formal", "Obtain.", 1),  # Saturates at the reference's level.
        ("Yeah.", "informal", "Got.", 1),
        ("Got.", "formal", "Obtain.", -1),
        ("Obtain x obtain got.", "formal", "Hence.", 0),  # A word counts once.
        ("Obtain obtain x y.", "formal", "Hence.", 1 - 4 / 4),
        ("Obtain the", "formal", "Hence.", 1 - 1),  # It stops in mid-sentence.
        ("Obtain the", "formal", "Hence", 1),  # As the reference does.
    ],
)
def test_the_guarded_formality_reward(text, style, reference, expected):
    assert reward_of({"name": "formality", "guarded": True}, text, style, reference) == expected


def test_stuffing_beats_a_sound_sentence_only_without_the_guard():
    texts = [
        "The damage is approximately approximately approximately.",
        "The damage to the bridge is serious.",
    ]
    common = {"reference": "The damage is estimated at approximately $4 million.", "lexicon": Lexicon.load()}
    stuffed, sound = (reward_of("formality", text, **common) for text in texts)
    assert stuffed > sound
    stuffed, sound = (reward_of({"name": "formality", "guarded": True}, text, **common) for text in texts)
    assert stuffed < sound


def test_repetition_counts_doubled_words_and_repeated_phrases():
    assert [repetition(text) for text in ("", "a b a c", "a a b c", "x y z x y z")] == [0, 0, 1 / 4, 1 / 6]


def test_the_rouge_rewards_are_f1_and_rouge_l_is_summary_level():
    text, reference = "Cats sleep. Dogs bark.", "Dogs bark. Cats sleep."
    found = [reward_of(name, text, reference=reference) for name in ("rouge1", "rouge2", "rougeL")]
    assert found == pytest.approx([1, 2 / 3, 1])


def test_a_users_reward_is_found_in_the_working_directory_and_gets_the_columns(tmp_path, monkeypatch):
    code = "def fits(prompts, completions, limit, **columns):\n    return [limit[0] - len(completions[0])]\n"
    (tmp_path / "my_own_rewards.py").write_text(code)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    assert reward_of("my_own_rewards:fits", "a") == 2
    with pytest.raises(SumtoneError, match="cannot import reward my_own_rewards:fist"):
        reward_of("my_own_rewards:fist", "a")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda **_: [float("nan")], "returned nan"),
        (lambda **_: [float("inf")], "returned inf"),
        (lambda **_: [1, 2], "returned 2 values for 1"),
        (lambda **_: 1 / 0, "failed with ZeroDivisionError"),
        (lambda **_: 0.5, "failed with TypeError"),
    ],
)
def test_a_faulty_reward_is_named(function, message):
    with pytest.raises(SumtoneError, match=f"reward mine:f {message}"):
        Reward("mine:f", 1.0, function)([Example(Prompt("a", "formal"), "b", {})], ["c"])


@pytest.fixture(scope="module")
def half_trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("half")
    train(
        tiny.recipe(folder, {"xe": {"steps": 12, "learning_rate": 4e-3, "schedule": "constant"}}),
        folder / "run",
    )
    return str(folder / "run")


@pytest.mark.parametrize(
    "reward",
    [
        "formality",
        {"name": "formality", "guarded": True},
        "rouge1",
        "rouge2",
        "rougeL",
        "rougesal",
        "tiny:brevity",
        pytest.param("entail", marks=pytest.mark.real_model),
    ],
    ids=str,
)
def test_training_on_a_reward_alone_raises_it(half_trained, tmp_path, reward):
    stage = {"steps": 32, "rewards": [reward], "mix": 1.0, "samples": 8, "learning_rate": 6e-4}
    train(
        tiny.recipe(tmp_path, {"rl": stage}, rows=tiny.ROWS[:2], model={"start": half_trained}),
        tmp_path / "run",
    )
    name = reward if isinstance(reward, str) else reward["name"]
    values = [record[f"reward/{name}"] for record in tiny.read_log(tmp_path / "run", "step")]
    first, last = values[:8], values[-8:]
    noise = math.hypot(stdev(first), stdev(last)) / math.sqrt(8)
    assert fmean(last) - fmean(first) > 3 * noise


def test_the_support_reward_is_the_checks_mean_and_a_short_summary_loses(monkeypatch):
    monkeypatch.setattr("sumtone.scorers.support.Checker.load", scripted.checker)
    copied, reworded, invented = scripted.CLOSED, "The council shut the bridge.", "It cost 99 pounds."

    def reward(*sentences):
        return reward_of("support", " ".join(sentences), reference="word " * 10, article=scripted.ARTICLE)

    assert reward(copied, reworded, invented) == pytest.approx((1 + 0.75 + 0) / 3)
    assert reward(reworded) == pytest.approx(0.75 * 5 / 10)
