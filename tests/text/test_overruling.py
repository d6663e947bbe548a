import json

import pytest

from sumtone.text.overruling import overruled
from sumtone.text.passage import Passage
from sumtone.text.reading import read_passages


def said(*turns):
    labelled = (turn.partition(": ") for turn in turns)
    return [Passage(0, 0, text, speaker, turn) for turn, (speaker, _, text) in enumerate(labelled)]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Al: I will sign it on Friday.", "Bo: Al, do not sign."),
        ("Al: I’ll send the invoice today.", "Bo: Please don’t send the invoice."),
        ("Al: Are we still launching on 3 May?", "Bo: We are not launching on May 3rd."),
        ("Al: Tom will attend.", "Bo: Tom won't attend."),
        ("Al: I will attend.", "Al: I won't attend after all."),
        ("Al: Do not sign.", "Al: Go ahead and sign it."),
        ("Al: The audit meeting is on Friday.", "Bo: The meeting has moved to Monday."),
        ("Al: The audit is in Denver.", "Bo: The audit has moved from Denver to Houston."),
        ("Al: The call is at 3 pm.", "Bo: The call is now at 16:00."),
        ("Al: The review is on 3 May.", "Bo: Let's move the review to 10 May."),
        ("Al: The deadline is 3 May.", "Bo: The new deadline is 17 May."),
        ("Al: The price comes to €36,000.", "Al: The price is €41,000, not €36,000."),
        ("Al: The workshop is in Room 4.", "Bo: The workshop will be in Room 9 instead."),
        ("Al: The fee is $40.", "Al: Correction: the fee is $45."),
        ("Al: Order 12 chairs.", "Al: Make that 14."),
        ("Al: I count 940 failed orders.", "Al: Scratch that, I was counting retries."),
        ("Al: The party is on Friday.", "Bo: The party is cancelled."),
        ("Al: Could you book a survey?", "Al: Please cancel the survey."),
    ],
)
def test_a_later_turn_overrules(earlier, later):
    assert overruled(said(earlier, later)) == {0: 1}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Al: I will sign the lease.", "Bo: Do not sign the contract."),
        ("Al: I will sign it.", "Bo: Do not sign until Friday."),
        ("Al: I will sign it.", "Bo: If it is late, do not sign."),
        ("Al: I will sign it.", "Bo: Cy, do not sign."),
        ("Al: I will sign it.", "Bo: Don't forget to sign."),
        ("Al: I signed it on Friday.", "Bo: Do not sign."),
        ("Al: I will not sign it.", "Bo: Do not sign."),
        ("Al: I will attend.", "Bo: I won't attend."),
        ("Al: Ann will attend.", "Bo: Tom won't attend."),
        ("Al: I'll send it to Ann.", "Bo: Don't send it to Tom."),
        ("Al: We are launching on 17 May.", "Bo: We are not launching on 3 May."),
        ("Al: The board meeting is on Friday.", "Bo: The audit meeting has moved to Monday."),
        ("Al: Send slides before the meeting on Friday.", "Bo: The meeting has moved to Monday."),
        ("Al: The meeting is in Denver.", "Bo: The meeting has moved to Monday."),
        ("Al: The meeting is on Friday.", "Bo: Has the meeting moved to Monday?"),
        ("Al: The call is at 4 pm.", "Bo: The call is now at 16:00."),
        ("Al: Payroll runs on 3 May.", "Bo: The launch moved from 3 May to 17 May."),
        ("Al: Send your audit claims by Monday.", "Bo: The audit moved from Monday to Tuesday."),
        ("Al: I am away on Monday.", "Al: Sorry, Friday is bad too."),
        ("Al: The rent is $400.", "Bo: I make it $900 in all."),
        ("Al: The gearbox is fine.", "Bo: I'll cancel the gearbox."),
        ("Al: The rent is overdue.", "Bo: Scratch that, I misread."),
    ],
)
def test_what_still_holds_is_left(earlier, later):
    assert overruled(said(earlier, later)) == {}


def test_only_a_later_turn_overrules():
    assert overruled([]) == {}
    assert overruled(said("Bo: Do not sign.", "Al: I will sign it.")) == {}
    assert overruled([Passage(0, 0, "I will sign it."), Passage(0, 0, "Do not sign.")]) == {}


def test_each_change_overrules_the_one_before():
    turns = said(
        "Al: The call is on Monday.", "Bo: The call is now on Tuesday.", "Al: The call moved to Friday."
    )
    assert overruled(turns) == {0: 1, 1: 2}


def test_the_shared_cases(shared):
    with (shared / "cases" / "documents.jsonl").open(encoding="utf-8") as file:
        cases = {case["id"]: read_passages(case["article"]) for case in map(json.loads, file)}
    stale = {
        (name, passages[index].text) for name, passages in cases.items() for index in overruled(passages)
    }
    assert stale == {
        ("newest-first", "I will sign it on Friday and tell the warehouse to start planning."),
        ("reversal", "So are we still launching on 3 May?"),
    }
