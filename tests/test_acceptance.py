"""The shipped models on ../shared/cases/documents.jsonl, in every register."""

import json
import re

import pytest

from sumtone import Summarizer, SumtoneError
from sumtone.scorers.support import Checker, Grounds

pytestmark = pytest.mark.real_model

# What every summary of a case must match, and what none may.
PATTERNS = {
    "accents": (["Łukasz Wójcik", "São Paulo", "Zoë Müller", "Kraków", "¥500 million"], r"[�?]"),
    "repeated-name": (["PayQwikr X12"], r"\bPay(?!Qwikr\b)|X10[^.]*recall"),
    "reversal": (["17 May|May 17"], r"(?:^|[.?] )(?:(?!\bnot\b|n't)[^.?])*3 May"),
    "bullets": (
        [r"1\.2 million[^.]*\.", "Friday"],
        r"(?:Agenda|Hiring|postponed|million|March|Friday) [A-Z]",
    ),
    "hard-wrapped": (["Mill Lane", "Thursday"], r"avail-|[Bb]ottled[^.,]*school"),
    "markup-as-text": ([re.escape("<script>alert(1)</script>"), "export"], "&lt;"),
    "point-at-the-end": (["(?:cancell?ed|called off)[^.]*merger"], "CNN"),
    "newest-first": (["Dana Okoye", "(?:not|n't) sign", "liability"], "Friday"),
    "footer": (["Houston", "Mei[^.]*Monday"], r"\b(?:I|me|my)\b|confidential|virus|recipient"),
    "hedge": (["unconfirmed|unverified", r"\b[Ii]f\b[^.]*recall"], "(?:has|have) (?:ordered|recalled)"),
    "table": (["South[^.]*(?:shortfall|deficit)"], r"North[^.]*(?:3\.5|2\.1)|South[^.]*(?:4\.0|4\.3)"),
}


@pytest.fixture(scope="module")
def cases(shared):
    lines = (shared / "cases/documents.jsonl").read_text(encoding="utf-8").splitlines()
    return {case["id"]: case["article"] for case in map(json.loads, lines)}


@pytest.fixture(scope="module")
def summarizer(cases):
    return Summarizer.load()


@pytest.mark.parametrize("name", PATTERNS)
def test_what_matters_is_there_and_nothing_misleads(summarizer, cases, name):
    wanted, unwanted = PATTERNS[name]
    for result in summarizer.summarize_many([cases[name]], "all"):
        assert [pattern for pattern in wanted if not re.search(pattern, result.summary)] == [], result.summary
        assert not re.search(unwanted, result.summary), result.summary


@pytest.mark.parametrize("name", ["tiny", "advert"])
def test_a_few_words_do_not_grow(summarizer, cases, name):
    for result in summarizer.summarize_many([cases[name]], "all"):
        assert 0 < len(result.summary.split()) <= len(cases[name].split())


def test_a_blank_text_is_refused_and_a_foreign_one_gets_a_warning(summarizer, cases):
    with pytest.raises(SumtoneError, match="empty"):
        summarizer.summarize(cases["blank"])
    assert "English" in summarizer.summarize(cases["german"]).warnings[0]


def test_wrapping_changes_nothing(summarizer, cases):
    wrapped = cases["hard-wrapped"]
    unwrapped = wrapped.replace("-\n", "").replace("\n", " ")
    assert summarizer.summarize(wrapped).summary == summarizer.summarize(unwrapped).summary


@pytest.mark.parametrize(
    ("name", "sentence", "supported"),
    [
        ("newest-first", "Lars will sign the contract on Friday.", False),
        ("newest-first", "Legal found an uncapped liability clause.", True),
        ("table", "The North's actual was $2.1M.", False),
        ("repeated-name", "The PayQwikr X10 is being recalled.", False),
    ],
)
def test_the_check_knows_each_trap(cases, name, sentence, supported):
    assert Checker.load().verdict(Grounds(cases[name]), sentence).supported == supported
