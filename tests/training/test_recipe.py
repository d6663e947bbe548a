import pytest

from sumtone.errors import SumtoneError
from sumtone.training.recipe_files import bundled_recipes, load_recipe


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("stages.xe.learning_rat=1", r"unknown key stages.xe.learning_rat \(did you mean learning_rate\?\)"),
        ("optimizer=sgd", "unknown key optimizer"),
        ("stages.xe.steps=many", "stages.xe.steps: .*integer, not 'many'"),
        ("stages.xe.steps=true", "stages.xe.steps: .*integer"),
        ("stages.xe.learning_rate=nan", "stages.xe.learning_rate: .*finite"),
        ("stages.xe.kl=0.1", "stages.xe: without rewards there is no use for kl"),
        ("stages.more.batch_size=2", "stages.more: set a budget"),
        ("stages.rl.samples=1", "stages.rl: the group baseline needs"),
        ("stages.rl.mix=1.5", "stages.rl.mix: .*less than or equal to 1"),
        ("stages.rl.rewards=['bleu']", "stages.rl.rewards.0: a reward is formality, "),
        ("stages.rl.rewards=[{name='rouge1', guarded=true}]", "unknown key stages.rl.rewards.0.guarded"),
        ("stages.rl.rewards=[{name='rouge1', weight=2}]", 'needs combine = "sum"'),
        ("stages.rl.rewards=[{name='formality', direction='up'}]", "direction must be one of"),
        ("precision=float16", "precision: .*'bfloat16' or 'int8', not 'float16'"),
        ("model.start=runs/a", "model: set either base"),
        ("model.hidden_size=8", "tiny-bart has no use for hidden_size"),
        ("style.thresholds=[1, 0]", "style: give the lower"),
        ("format_version=2", "upgrade sumtone"),
        ("stages.xe.steps.x=1", "steps is not a table"),
        ("seed", "has no value"),
    ],
)
def test_a_bad_key_is_refused_by_name(override, message):
    with pytest.raises(SumtoneError, match=message):
        load_recipe("smoke", [override])


def test_overrides_are_typed_and_stages_keep_their_order():
    recipe = load_recipe("smoke", ["stages.rl.mix=1", "model.control=single", "stages.also.minutes=0.5"])
    assert (recipe.stages["rl"].mix, recipe.model.control) == (1.0, "single")
    assert list(recipe.stages) == ["xe", "rl", "also"]


def test_paths_in_a_file_are_relative_to_it_and_hub_names_stay(tmp_path):
    text = '[model]\nbase = "a/b"\n[data]\ntrain = "t.csv"\nvalidation = "v.csv"\n[stages.xe]\nsteps = 1\n'
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    recipe = load_recipe(str(tmp_path / "mine.toml"), ["data.validation=here.csv"])
    assert (recipe.model.base, recipe.data.validation) == ("a/b", "here.csv")
    assert recipe.data.train == str(tmp_path / "t.csv")


def test_a_recipe_extends_another_key_by_key(tmp_path):
    (tmp_path / "common").mkdir()
    (tmp_path / "common/base.toml").write_text('extends = "smoke"\ndata.train = "t.csv"\nstages.rl.kl = 0.5')
    (tmp_path / "mine.toml").write_text(
        'extends = "common/base.toml"\nstages.last.steps = 1\nstages.rl.rewards = ["rouge2"]'
    )
    recipe = load_recipe(str(tmp_path / "mine.toml"))
    assert list(recipe.stages) == ["xe", "rl", "last"]
    rl = recipe.stages["rl"]
    assert (rl.steps, rl.kl, [reward.name for reward in rl.rewards]) == (6, 0.5, ["rouge2"])
    assert recipe.data.train == str(tmp_path / "common/t.csv")
    (tmp_path / "common/base.toml").write_text('extends = "../mine.toml"')
    with pytest.raises(SumtoneError, match="extends itself"):
        load_recipe(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize("name", bundled_recipes())
def test_every_bundled_recipe_is_valid(name):
    assert load_recipe(name, ["data.train=a", "data.validation=b"]).stages


def test_the_shipped_models_recipe_needs_only_its_data():
    with pytest.raises(SumtoneError, match=r"data\.train is missing"):
        load_recipe("registers")
    assert load_recipe("registers", ["data.train=a", "data.validation=b"]).model.revision


def test_a_bad_recipe_stops_the_command_before_any_work(cli, tmp_path):
    (tmp_path / "bad.toml").write_text("[model\n")
    for name, message in [(tmp_path / "bad.toml", "line 1"), ("smoek", "registers, restyle, smoke")]:
        result = cli("train", name, "--out", tmp_path / "run")
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert message in result.stderr
    assert not (tmp_path / "run").exists()
