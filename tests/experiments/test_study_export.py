import csv
import json
from collections import Counter

import lxml.html
import pytest
import raters
from raters import AUTHORS, DOMAINS, opaque, read_page, rows, write_rows


@pytest.fixture
def export(cli, tmp_path):
    def run(records, *options, name="study"):
        table = write_rows(tmp_path / "rows.jsonl", records)
        return cli("study", "export", table, "--out", tmp_path / name, *options)

    return run


def contents(study):
    return {path.relative_to(study): path.read_bytes() for path in study.rglob("*.*")}


def sampled(study):
    return json.loads((study / "key.json").read_text())["domains"]


def test_the_sample_is_even_across_domains_as_far_as_they_go(export, tmp_path):
    sizes = {"news": 30, "forum": 8, "mail": 2}
    export(rows({f"{name}{n}": name for name, size in sizes.items() for n in range(size)}), "--count", 12)
    assert Counter(sampled(tmp_path / "study").values()) == {"news": 5, "forum": 5, "mail": 2}


def test_spellings_of_a_domain_or_a_whole_number_are_one(export, tmp_path):
    export(rows({"1.0": "Café", 2.0: "CAFÉ", 3: "Café", "4.50": "cafe\u0301"}))
    assert sampled(tmp_path / "study") == dict.fromkeys(["1", "2", "3", "4.50"], "Café")


def test_the_seed_decides_the_study_and_the_order_of_rows_does_not(export, tmp_path):
    records = rows({f"doc-{n}": ["news", "forum"][n % 2] for n in range(30)})
    export(records, "--count", 6, name="first")
    export(records[::-1], "--count", 6, name="reversed")
    export(records, "--count", 6, "--seed", 1, name="other")
    assert contents(tmp_path / "first") == contents(tmp_path / "reversed")
    assert sampled(tmp_path / "first") != sampled(tmp_path / "other")


def test_exporting_again_for_more_raters_keeps_the_earlier_pages(export, tmp_path):
    export(rows(), "--raters", 2, name="few")
    export(rows(), "--raters", 3, name="more")
    assert contents(tmp_path / "few" / "pages").items() < contents(tmp_path / "more" / "pages").items()


def test_every_rater_meets_every_variant_in_an_order_of_their_own(export, tmp_path):
    export(rows(), "--raters", 40)
    places, firsts, keys = Counter(), set(), set()
    for rater in range(1, 41):
        _, documents = read_page(tmp_path / "study", rater)
        assert sorted(text for seen in documents for text in seen.summaries) == sorted(AUTHORS)
        firsts.add(documents[0].article)
        for seen in documents:
            (name,) = {AUTHORS[text][0] for text in seen.summaries}
            assert (seen.article, seen.reference) == (opaque(name), opaque(name, "reference"))
            places.update((place, AUTHORS[text][1:]) for place, text in enumerate(seen.summaries))
            keys.add(tuple(option in seen.summaries for option in seen.options))
    assert len(firsts) == 4
    assert len(places) == 16 and all(20 < count < 60 for count in places.values())  # 40 are expected.
    # Of four options any may be right, but never none or all.
    assert len(keys) == 14 and all(any(key) and not all(key) for key in keys)


def test_a_page_is_blind(export, tmp_path):
    export(rows())
    page = (tmp_path / "study" / "pages" / "rater-1.html").read_text()
    assert not [word for word in ["ours", "voto", "news", "forum", "rows.jsonl", *DOMAINS] if word in page]

    def bare(rater):
        """The page without its texts, which must not depend on their order."""
        root = lxml.html.parse(tmp_path / "study" / "pages" / f"rater-{rater}.html").getroot()
        for text in root.find_class("text"):
            text.text = ""
        settings = json.loads(root.find(".//main").attrib.pop("data-settings"))
        del settings["header"]["page"], settings["file"]
        return settings, lxml.html.tostring(root).replace(f"rater {rater}".encode(), b"")

    assert read_page(tmp_path / "study", 1)[1] != read_page(tmp_path / "study", 2)[1]
    assert bare(1) == bare(2)


def test_line_ends_are_shown_as_line_ends(export, tmp_path):
    export([row | {"article": f"{row['id']}\r\nTwo.\rThree.\fFour."} for row in rows()])
    _, documents = read_page(tmp_path / "study", 1)
    assert documents[0].article.split("\n")[1:] == ["Two.", "Three.", "Four."]


def test_each_layout_of_the_input_gives_the_same_study(cli, export, tmp_path):
    export(rows(), name="wide")
    files = []
    for system in raters.SYSTEMS:  # As `sumtone summarize --formality all --json` writes them.
        records = [
            {"id": name, "formality": register, "summary": opaque(name, system, register), "warnings": []}
            for name in DOMAINS
            for register in ["formal", "neutral", "informal"]
        ]
        files.append(write_rows(tmp_path / f"{system}.jsonl", [*records, {"id": "lost", "error": "empty"}]))
    with (tmp_path / "documents.csv").open("w", newline="") as file:
        table = [[name, opaque(name), opaque(name, "reference"), kind] for name, kind in DOMAINS.items()]
        csv.writer(file, delimiter=";").writerows([["ID", "story", "gold", "source"], *table])
    fields = ["--text-field", "story", "--reference-field", "gold", "--domain-field", "source"]
    result = cli(
        "study",
        "export",
        *files,
        "--documents",
        tmp_path / "documents.csv",
        *fields,
        "--out",
        tmp_path / "long",
    )
    assert contents(tmp_path / "long") == contents(tmp_path / "wide")
    assert "left out: 'lost' has no informal summary" in result.stderr


def without(*names):
    return [{name: value for name, value in row.items() if name not in names} for row in rows()]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([], [], "has no formal or informal summary"),
        ([{"id": 1, "summary": "One."}], [], "line 1: no summary here"),
        (without("article"), [], "give --documents"),
        (without("reference"), [], "--reference-field"),
        (without("voto_formal"), [], "no formal summary from 'voto'"),
        (rows(), ["--domain-field", "genre"], "no document has a 'genre'"),
        (rows()[:1], [], "needs another document"),
        (rows() + rows()[:1], [], "line 5: 'doc-1' already has"),
        ([*rows(), rows()[1] | {"id": "doc-1"}], [], "line 5: id 'doc-1' already has another document"),
        ([rows()[0] | {"ours_formal": 7}], [], "holds a number"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(export, tmp_path, records, options, message):
    result = export(records, *options)
    assert result.returncode == 2 and message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["rows.jsonl"]


def test_a_study_is_never_overwritten(export, tmp_path):
    export(rows())
    before = contents(tmp_path / "study")
    result = export(rows(), "--seed", 1)
    assert (result.returncode, contents(tmp_path / "study")) == (2, before)
