import pytest
from scripted import checker

from sumtone.scorers.support import Grounds

REPORT = """\
Of all the depots, 12 are leased.

| Depot | Planned | Shipped |
|---|---|---|
| Leeds | 400 | 430 |
| Upper Hull | 350 | 210 |
| York | 200 | 200 |
| Bath | 12 | 9 |
"""


@pytest.mark.parametrize(
    ("sentence", "figure"),
    [
        ("Leeds shipped 430 crates.", None),
        ("Upper Hull sent 210 against a plan of 350.", None),
        ("York planned 200.", None),
        ("One depot managed 430.", None),
        ("Leeds and York beat Upper Hull, which shipped 210.", None),
        ("Leeds is one of 12 leased depots.", None),
        ("York shipped 430 crates.", "430"),
        ("Leeds planned 430 crates.", "430"),
        ("Upper Hull missed its plan by 210.", "210"),
        ("Leeds planned 430 and York planned 200.", "430"),
    ],
)
def test_a_figure_stays_with_its_row_and_column(sentence, figure):
    reason = checker().verdict(Grounds(REPORT), sentence).reason
    assert reason == (figure and f"the table has {figure} in another row or column")
