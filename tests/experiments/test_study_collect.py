import json

import numpy as np
import pytest
from raters import AUTHORS, answers, hand_in, results, rows, write_rows

from sumtone.experiments.study.agreement import coincidences, ordinal_alpha
from sumtone.experiments.study.majorities import majority, sign_test, wilson_interval

# Three raters' ratings of "ours" for documents 1 to 4. Every other rating is 3.
RATINGS = {
    ("formal", "formality"): [(5, 4, 2), (4, 3, 2), (2, 2, 5), (4, 4, 4)],
    ("informal", "formality"): [(1, 1, 1), (2, 2, 3), (2, 2, 2), (5, 5, 3)],
    ("informal", "meaning"): [(4, 4, 4), (1, 1, 1), (2, 2, 3), (3, 3, 3)],
}


def rate(rater, summary, question):
    document, system, register = AUTHORS[summary]
    if system == "ours" and (register, question) in RATINGS:
        return RATINGS[register, question][int(document[-1]) - 1][rater - 1]
    return 3


@pytest.fixture
def exported(cli, tmp_path):
    def run(records, name="study"):
        table = write_rows(tmp_path / "rows.jsonl", records)
        assert cli("study", "export", table, "--out", tmp_path / name, "--raters", 3).returncode == 0
        return tmp_path / name

    return run


@pytest.fixture
def study(exported):
    folder = exported(rows())
    for rater in (1, 2, 3):
        hand_in(folder, f"{rater}.json", answers(folder, rater, rate))
    return folder


@pytest.fixture
def collect(cli, study):
    return lambda *options: cli("study", "collect", study, *options)


def counts(run, table, **wanted):
    (found,) = results(run, table, **wanted)
    shares = round(found["with_ties"], 1), round(found["without_ties"], 1)
    return found["wins"], found["ties"], found["losses"], *shares


def outcomes(run):
    names = ["accepted", "failed_check", "too_fast", "unanswered"]
    return [[record[name] for name in names] for record in results(run, "raters")]


def test_the_results_are_those_worked_out_by_hand(collect):
    run = collect("--json")
    assert (run.returncode, run.stderr) == (0, "")
    for register, question, domain, expected in [
        ("formal", "formality", None, (2, 1, 1, 75, 50)),
        ("formal", "formality", "news", (1, 1, 1, 66.7, 33.3)),
        ("formal", "formality", "forum", (1, 0, 0, 100, 100)),
        ("informal", "formality", None, (3, 0, 1, 75, 75)),  # Here alone, the lower rating wins.
        ("informal", "meaning", None, (1, 1, 2, 50, 25)),
        ("formal", "suitability", None, (0, 4, 0, 100, 0)),
    ]:
        assert counts(run, "between", register=register, question=question, domain=domain) == expected
    assert counts(run, "within", system="ours", domain=None) == (2, 1, 1, 75, 50)
    assert counts(run, "within", system="voto", domain=None) == (0, 4, 0, 100, 0)
    assert results(run, "within", system="ours", domain=None)[0]["intervals"] == {
        "with_ties": pytest.approx([30.1, 95.4], abs=0.05),
        "without_ties": pytest.approx([15, 85], abs=0.05),
    }

    # 3, 2, 40 and 3 ratings of 1 to 4 have the mid-ranks 1.5, 4, 25 and 46.5; one 2 meets one 3.
    (meaning,) = results(run, "agreement", question="meaning")
    assert meaning["alpha"] == pytest.approx(1 - 47 * 21**2 / 186_120)
    assert (meaning["exact"], meaning["within_one"]) == pytest.approx((100 * 46 / 48, 100))
    assert results(run, "agreement", question="suitability")[0]["alpha"] is None


def test_table_5_is_printed_by_domain(collect):
    informal, formal = (
        [" ".join(line.split()) for line in table.splitlines()]
        for table in collect().stdout.split("\n\n")[:2]
    )
    assert informal[0].startswith("Informal summaries: ours against each baseline")
    assert informal[2:5] == [
        "All (4) voto 75.0 / 75.0 50.0 / 25.0 100.0 / 0.0 100.0 / 0.0",
        "forum (1) voto 0.0 / 0.0 100.0 / 0.0 100.0 / 0.0 100.0 / 0.0",
        "news (3) voto 100.0 / 100.0 33.3 / 33.3 100.0 / 0.0 100.0 / 0.0",
    ]
    assert formal[2].startswith("All (4) voto 75.0 / 50.0 ")


def test_another_system_can_be_the_subject(collect):
    run = collect("--json", "--system", "voto")
    assert counts(run, "between", register="formal", question="formality", domain=None) == (1, 1, 2, 50, 25)
    assert "choose 'ours' or 'voto'" in collect("--system", "other").stderr


def test_alpha_is_that_of_krippendorffs_example_with_missing_ratings():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[int(mark) for mark in unit if mark != "."] for unit in zip(*observers, strict=True)]
    assert ordinal_alpha(np.array([coincidences(units)]))[0] == pytest.approx(0.815, abs=5e-4)


@pytest.mark.parametrize(
    ("differences", "expected"),
    [([1, 1, 1, -4, -4], 1), ([4, 4, 0, 0, -1], 0), ([1, 1, 0, 0], 0), ([-1, -1, 0], -1), ([2], 1)],
)
def test_a_majority_is_more_than_half_of_the_raters_whatever_the_margins(differences, expected):
    assert majority(differences) == expected


@pytest.mark.parametrize(("wins", "losses", "p"), [(9, 1, 22 / 1024), (0, 5, 1 / 16), (3, 3, 1), (0, 0, 1)])
def test_the_sign_test(wins, losses, p):
    assert sign_test(wins, losses) == p


@pytest.mark.parametrize(
    ("hits", "count", "ends"), [(4, 4, (51, 100)), (0, 10, (0, 27.8)), (38, 50, (62.6, 85.7))]
)
def test_a_share_of_few_documents_is_never_certain(hits, count, ends):
    assert wilson_interval(hits, count) == pytest.approx(ends, abs=0.05)


def test_failed_checks_and_hasty_work_do_not_count(study, collect):
    careless = answers(study, 3, lambda rater, summary, question: 5 if "voto" in AUTHORS[summary] else 1)
    every, hasty, none, _ = careless["answers"]
    every["seen"], hasty["seconds"], none["seen"] = [1, 2, 3, 4], 149, []
    careless["answers"].pop()
    hand_in(study, "3.json", careless)
    run = collect("--json")
    assert outcomes(run) == [[4, 0, 0, 0], [4, 0, 0, 0], [0, 2, 1, 1]]
    assert outcomes(collect("--json", "--min-seconds", 149))[2] == [1, 2, 0, 1]
    (study / "answers" / "3.json").unlink()
    assert run.stdout.splitlines()[:-1] == collect("--json").stdout.splitlines()[:-1]


def test_no_table_is_printed_without_an_accepted_answer(study, collect):
    run = collect("--min-seconds", 151)
    assert (run.returncode, run.stdout) == (2, "") and "12 for taking under 151 s" in run.stderr
    for path in (study / "answers").iterdir():
        path.unlink()
    assert "no answers to count" in collect().stderr


def test_a_rater_who_saved_twice_is_counted_once_unless_the_saves_disagree(study, collect):
    saved = answers(study, 1, rate)
    hand_in(study, "early.json", saved | {"answers": saved["answers"][:2]})
    run = collect("--json")
    assert (run.returncode, outcomes(run)[0]) == (0, [4, 0, 0, 0]) and "counted once" in run.stderr
    assert results(run, "study")[0]["most_raters"] == 3

    hand_in(study, "early.json", answers(study, 1, lambda *_: 5))
    run = collect("--json")
    assert (run.returncode, outcomes(run)[0]) == (1, [0, 0, 0, 4]) and "differently" in run.stderr


def first_answer(**changes):
    return lambda saved: json.dumps(saved | {"answers": [saved["answers"][0] | changes]})


def first_ratings(**changes):
    return lambda saved: first_answer(ratings=[saved["answers"][0]["ratings"][0] | changes] * 4)(saved)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda saved: json.dumps(saved)[:-9], "is not JSON"),
        (lambda saved: "[]", "is not a sumtone-study-answers file"),
        (lambda saved: json.dumps(saved | {"format_version": "2"}), "upgrade sumtone"),
        (lambda saved: json.dumps(saved | {"page": "0" * 16}), "answers another study"),
        (lambda saved: json.dumps(saved | {"answers": saved["answers"][:1] * 2}), "does not fit its page"),
        (first_answer(task=5), "does not fit its page"),
        (first_answer(ratings=[]), "does not fit its page"),
        (first_answer(seconds=float("inf")), "seconds"),
        (first_ratings(meaning=6), "less than or equal to 5"),
        (first_ratings(fluency=3), "each summary needs a rating for"),
    ],
)
def test_an_unusable_file_is_named_and_the_rest_are_counted(study, collect, spoil, message):
    (study / "answers" / "2.json").write_text(spoil(answers(study, 2, rate)))
    run = collect("--json")
    assert run.returncode == 1 and "2.json" in run.stderr and message in run.stderr
    assert outcomes(run) == [[4, 0, 0, 0], [0, 0, 0, 4], [4, 0, 0, 0]]


def test_a_damaged_or_missing_key_is_refused(study, collect):
    key = json.loads((study / "key.json").read_text())
    (study / "key.json").write_text(json.dumps(key | {"systems": ["ours"]}))
    assert "key.json is damaged" in collect().stderr
    (study / "key.json").unlink()
    assert "has no key.json" in collect().stderr


def test_equal_summaries_are_rated_once_and_tie(cli, exported):
    study = exported([row | {"voto_formal": row["ours_formal"] + "\n"} for row in rows()], "equal")
    saved = answers(study, 1, rate)
    assert {len(answer["ratings"]) for answer in saved["answers"]} == {3}
    hand_in(study, "1.json", saved)
    run = cli("study", "collect", study, "--json")
    assert counts(run, "between", register="formal", question="formality", domain=None) == (0, 4, 0, 100, 0)


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        (["--format", "text"], r"\x1b[31m<b>|$\x \ud800 z"),
        (["--format", "markdown"], r"\x1b&#91;31m&#60;b&#62;&#124;&#36;&#92;x \ud800 z"),
        (["--format", "latex"], r"31m\textless{}b\textgreater{}\textbar{}\$\textbackslash{}x"),
        (["--json"], r"\u001b[31m<b>|$\\x \ud800\nz"),
    ],
)
def test_names_stay_text_in_every_format(cli, exported, options, shown):
    name = "\x1b[31m<b>|$\\x \ud800\nz"
    records = [
        {"id": name + row["id"], "domain": name + row["domain"], "text": row["article"], "reference": "So."}
        | {"system": system, "formal": row[f"{column}_formal"], "informal": row[f"{column}_informal"]}
        for row in rows()
        for system, column in [(name, "ours"), (name + "2", "voto")]
    ]
    study = exported(records, "hostile")
    hand_in(study, "1.json", answers(study, 1))
    run = cli("study", "collect", study, *options)
    assert run.returncode == 0 and shown in run.stdout
    assert "\x1b" not in run.stdout and "\nz" not in run.stdout
