import html
import math
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from sumtone.evaluation.curves import curves_page
from sumtone.evaluation.outputs import Outputs
from sumtone.evaluation.plots import histogram, line_chart
from sumtone.evaluation.report import report_page
from sumtone.evaluation.results import evaluate
from sumtone.evaluation.tables import latex, markdown, terminal

MARKUP = '<img src=x> "a"|*b* _c_ [d](e) `f` & 5% $g$ \\h {i} #j ~k^'


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def results(name):
    return evaluate(Outputs({name: ["a x"] * 30, "new": ["a b"] * 30}, [["a b"]] * 30), ["rouge1"])


def test_terminal_table():
    assert terminal(results("old")).splitlines()[:3] == [
        "Metric   System   Score      95% interval  Change       p",
        "ROUGE-1  old      50.00    [50.00, 50.00]",
        "         new     100.00  [100.00, 100.00]  +50.00  <0.001",
    ]


def test_markdown_marks_the_best_and_keeps_names_as_text():
    table = markdown(results(MARKUP))
    assert "| new | **100.00**† [100.00, 100.00] |" in table
    rendered = MarkdownIt("commonmark").enable("table").render(table)
    assert html.unescape(re.findall("<td.*?>(.*)</td>", rendered)[0]) == MARKUP
    assert not Parsed(rendered).tags & {"img", "em", "a"}


def test_latex_marks_the_best_and_keeps_names_as_text():
    lines = latex(results("[a_b] & 5% $\\x{}\n#~^")).splitlines()
    assert lines[3] == r"\begin{tabular}{lr}"
    assert lines[7].startswith(
        r"{[}a\_b{]} \& 5\% \$\textbackslash{}x\{\} \#\textasciitilde{}\textasciicircum{} & 50.00 "
    )
    assert lines[8] == r"new & \textbf{100.00}$^\dagger$ {\scriptsize {[}100.00, 100.00{]}} \\"


@pytest.mark.filterwarnings("ignore:with only")
def test_the_report_is_self_contained_and_keeps_text_as_text():
    texts = {
        role: [f"The {role} {MARKUP}", "\ud83d\x1b"] for role in ("summary", "reference", "article", "id")
    }
    outputs = Outputs(
        {MARKUP: texts["summary"], "other": ["Fine.", "Thanks."]},
        [[text] for text in texts["reference"]],
        texts["article"],
        ids=texts["id"],
    )
    page = report_page(evaluate(outputs, ["rouge", "cloze", "novelty", "formality", "length"]), MARKUP)
    parsed = Parsed(page.encode().decode())
    assert all(f"The {role} {MARKUP}" in parsed.text for role in texts)
    assert {"svg", "rect", "mark", "table"} <= parsed.tags
    assert not parsed.tags & {"img", "script", "link"} and not parsed.attributes & {"src", "href"}


def test_histogram_buckets_hold_shares_and_the_outer_ones_are_open():
    chart = histogram("t", {"s": [-9.0, 0.1, 0.3, 2.0]}, 2.0, "x")
    assert re.findall("<title>s: (.*?)</title>", chart) == [
        "25.0% from -2 to -1.6",
        "50.0% from 0 to 0.4",
        "25.0% from 1.6 to 2",
    ]


def drawn(chart):
    return [tuple(map(float, point.split(","))) for point in re.findall('points="(.*?)"', chart)[0].split()]


def test_a_line_is_drawn_to_scale_with_larger_values_higher():
    (x0, y0), (x1, y1), (x2, y2) = drawn(line_chart("t", {"s": [(0, 0.0), (10, 1.0), (40, 2.0)]}))
    assert x2 - x0 == pytest.approx(4 * (x1 - x0), abs=0.5)
    assert y0 - y1 == pytest.approx(y1 - y2, abs=0.2) and y2 < y0


@pytest.mark.parametrize(
    "values", [[0], [5, 5], [-1e-9, 1e-9], [1, 1 + 1e-15], [1e200, -3], range(5000)], ids=str
)
def test_any_curve_stays_small_and_inside_its_frame(values):
    points = drawn(line_chart("t", {"s": list(enumerate(values))}))
    assert len(points) <= 100 and all(0 < x < 350 and 0 < y < 200 for x, y in points)


def test_curves_share_charts_by_prefix_and_rewards_go_with_their_baselines():
    records = [
        {"step": 1, "stage": "xe", "event": "step", "loss": 3.0, "seconds": 1.5, "best": True},
        {
            "step": 1,
            "stage": "xe",
            "event": "validation",
            "loss": 2.0,
            "rouge1/formal": 30,
            "rouge1/neutral": 31,
        },
        {"step": 2, "stage": "rl", "event": "step", "loss": math.nan, "reward/a": 0.2, "baseline/a": 0.1},
        {"step": 3, "stage": "rl", "event": "step", "loss": None, "reward/<b>": 0.5},
        {"note": 4},
    ]
    page = curves_page(records, MARKUP)
    figures = re.findall("<figcaption>(.*?)</figcaption>(.*?)<svg", page)
    assert {title: re.findall("</span>([^<]+)</span>", legend) for title, legend in figures} == {
        "loss": ["loss (step)", "loss (validation)"],
        "rouge1": ["rouge1/formal", "rouge1/neutral"],
        "reward/a": ["reward/a", "baseline/a"],
        "reward/&lt;b&gt;": ["reward/&lt;b&gt;"],
    }
    assert "rl, steps 2 to 3" in page and MARKUP in Parsed(page).text
    assert "<svg" not in curves_page([], "empty")


def test_a_wide_latex_table_is_cut_into_panels():
    table = latex(evaluate(Outputs({"s": ["a"]}, [["a"]]), ["rouge", "length"]))
    assert re.findall(r"begin{tabular}{(\w+)}", table) == ["lrrrr", "lr"]
