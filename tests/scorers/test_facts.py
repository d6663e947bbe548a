import json
import random

import pytest

from sumtone.scorers.facts import Facts, Lack, mentions
from sumtone.text.sentences import split_sentences

SAME = [
    ("We got 14 reports.", "We got fourteen reports."),
    ("It has 2,315 seats.", "It has two thousand three hundred and fifteen seats."),
    ("It cost $1.2M.", "It cost $1.2 million."),
    ("It cost 1,200,000 dollars.", "It cost $1.2 million."),
    ("It cost £3bn.", "It cost three billion pounds."),
    ("It cost EUR 40.50.", "It cost €40.5."),
    ("It cost $5 to $10 million.", "It cost $5-10 million."),
    ("We have 10k users.", "We have 10,000 users."),
    ("We have half a million users.", "We have 500,000 users."),
    ("We have two and a half million users.", "We have 2.5 million users."),
    ("Sales rose 5%.", "Sales rose five per cent."),
    ("I took a dozen eggs.", "I took 12 eggs."),
    ("I took two dozen eggs.", "I took 24 eggs."),
    ("I rang twice.", "I rang two times."),
    ("Half of them left.", "50% of them left."),
    ("Two-thirds of them left.", "2/3 of them left."),
    ("It took 48 hours.", "It took two days."),
    ("It is her 21st book.", "It is her twenty-first book."),
    ("It is on 5th Avenue.", "It is on Fifth Avenue."),
    ("It closed in the 1990s.", "It closed in the '90s."),
    ("It ran in 2014-15.", "It ran from 2014 to 2015."),
    ("I (25F) moved.", "I am a 25-year-old who moved."),
    ("We meet at 4 pm.", "We meet at 4 p.m."),
    ("We meet at 16:00.", "We meet at 4PM."),
    ("We meet at noon.", "We meet at 12 p.m."),
    ("We meet 3-4:30 pm.", "We meet from 3 pm to 16:30."),
    ("We meet on Sat.", "We meet on Saturday."),
    ("We meet on Sept. 3.", "We meet on 3 September."),
    ("We meet on 2026-09-03.", "We meet on the third of September, 2026."),
    ("We meet on 25/12/2026.", "We meet on December 25th, 2026."),
    ("We meet 3-5 May.", "We meet from May 3 to May 5."),
    ("Sales fell in Q3.", "Sales fell in the third quarter."),
    ("Obama is going to speak.", "Obama's gonna speak."),
    ("We met Sen. Okoye and Gov. Brandt.", "We met Senator Okoye and Dr. Brandt."),
    ("The U.S. team won.", "The United States team won."),
    ("The US team won.", "The American team won."),
    ("A firm from France won.", "A French firm won."),
    ("We saw a Democrat.", "We saw Democrats."),
    ("We told the FBI.", "We told the Federal Bureau of Investigation."),
    ("We use the X-12 reader.", "We use the X12 reader."),
    ("We met Zoë Müller.", "We met Zoe\u0308 Mu\u0308ller."),
    ("dana okoye 's firm paid $ 3. 5 million .", "Dana Okoye's firm paid $3.5 million."),
    ("She said ` we will not pay,' and left.", "She said “We will not pay” and left."),
]
FOLLOWS = [
    ("The vote was put off.", "Basically, one of the two sides wants a second look at both."),
    ("The vote was put off.", "Turns out it's OK, so I'm gonna wait."),
    ("The vote was put off.", "Will it happen? It may, and the next may too."),
    ("Barack Hussein Obama met Mei Tanaka.", "Barack Obama met Mei, and Ms. Tanaka left."),
    ("We met Bill and Hillary Clinton.", "We met Bill Clinton."),
    ("From: Okoye, Dana. Ask Dana Lindqvist.", "Dana Okoye wrote."),
    ("It starts on 3 May.", "It starts in May, on the 3rd."),
    ("Come at 4.", "Come at 4 pm."),
    ("Both were late.", "Two people were late."),
    ("We lost 4,200 files.", "We lost thousands of files."),
    ("Sales rose 5 to 10 percent.", "Sales rose at least 5%."),
    ("Item | Cost (USD)\nDesk | 500\nLamp | 40", "The desk costs $500."),
    ('"We will win," she said, "and soon."', 'She said, "We will win, and soon."'),
    ("She said we will, after a fight, win it.", 'She said "we will ... win [the cup]."'),
    ("The players lost in the 90s.", "The players' side lost 'em all in the '90s."),
]
LACKS = [
    ("We got 14 reports.", "We got 41 reports.", "number", "41"),
    ("We got 14 reports.", "We got fifteen reports.", "number", "fifteen"),
    ("We got 14 reports on a $9 item.", "It costs $14.", "number", "$14"),
    ("It cost $1.2 million.", "It cost $1.2 billion.", "number", "$1.2 billion"),
    ("It cost $1.2M.", "It cost $1.2.", "number", "$1.2"),
    ("It cost ¥500 million.", "It cost $500 million.", "number", "$500 million"),
    ("It cost $5.", "It rose 5%.", "number", "5%"),
    ("We lost 1,187 files.", "We lost about 1,200 files.", "number", "1,200"),
    ("We lost 400 files.", "We lost millions of files.", "number", "millions"),
    ("It takes three weeks.", "It takes two weeks.", "number", "two"),
    ("Three people died.", "One person died.", "number", "One"),
    ("We run 3.1.4 here.", "We run 3.1.5 here.", "number", "3.1.5"),
    ("It moved from 3 May to 17 June.", "It is on 17 May.", "date", "17 May"),
    ("It is on 2026-09-03.", "It is on March 9.", "date", "March 9"),
    ("It may be late.", "It is due in May.", "date", "May"),
    ("We sat down on Monday.", "We sat down on Saturday.", "date", "Saturday"),
    ("It opened in 2019.", "It opened in 2018.", "date", "2018"),
    ("We meet at 4 am.", "We meet at 4 pm.", "date", "4 pm"),
    ("The plan was dropped.", "Okafor dropped the plan.", "name", "Okafor"),
    ("The plan was dropped.", "It was dropped by John Smith's team.", "name", "John Smith"),
    ("The plan was dropped.", "It was dropped by Mr. Stone.", "name", "Stone"),
    ("We sent the bill to Dana.", "Bill said no.", "name", "Bill"),
    ("They told us so.", "They told the US so.", "name", "US"),
    ("A firm from Austria won.", "An Australian firm won.", "name", "Australian"),
    ("It was on TV.", "It was on Tomas Varga.", "name", "Tomas Varga"),
    ("Dana Okoye wrote to Lars Brandt.", "Dana Brandt wrote.", "name", "Dana Brandt"),
    ("We met Dana Okoye, Lars Brandt and me.", "We met Dana Brandt.", "name", "Dana Brandt"),
    ("The PayQwikr X12 is recalled.", "The PayQwikr X11 is recalled.", "name", "X11"),
    ("Zoë Müller is in charge.", "Zoë Muller is in charge.", "name", "Muller"),
    ("We met Daniel.", "We met Daniela.", "name", "Daniela"),
    ("She died close to home.", "She died in london.", "name", "london"),
    (
        "He said it was not good, just fast.",
        'He said it was "good, not fast."',
        "quotation",
        "good, not fast",
    ),
    ("He said it was late.", "He called it 'a disgrace' today.", "quotation", "a disgrace"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_another_spelling_lacks_nothing_in_either_direction(one, other):
    assert Facts(one).lacking(other) == []
    assert Facts(other).lacking(one) == []


@pytest.mark.parametrize(("source", "sentence"), FOLLOWS)
def test_what_follows_from_the_source_lacks_nothing(source, sentence):
    assert Facts(source).lacking(sentence) == []


@pytest.mark.parametrize(("source", "sentence", "kind", "text"), LACKS)
def test_what_the_source_lacks_is_given_as_written(source, sentence, kind, text):
    assert Facts(source).lacking(sentence) == [Lack(kind, text)]


def test_lacks_come_in_order_and_once_each():
    assert Facts("").lacking("İpek owes Wójcik $5 by Friday, yes, $5.") == [
        Lack("name", "İpek"),
        Lack("name", "Wójcik"),
        Lack("number", "$5"),
        Lack("date", "Friday"),
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("14", "Fourteen"),
        ("$1.2M", "1,200,000"),
        ("Sept. 3", "3 September"),
        ("4 p.m.", "16:00"),
        ("the U.S.", "the United States"),
        ("Mr. Obama's", "obama"),
    ],
)
def test_two_spellings_are_one_mention(one, other):
    assert mentions(one) == mentions(other)
    assert len(mentions(one)) == 1


def test_only_numbers_dates_and_names_are_mentions():
    assert mentions("However, the plan may change.") == set()
    assert len(mentions("Okoye paid Brandt $40 on Monday.")) == 4


def test_any_text_bears_itself_out():
    vocabulary = (
        "0 1 3 12 30 99 2024 1,000 .5 ½ ٣ ² a one two twenty first third half dozen hundred million "
        "thousands and of to the at k m pm a.m. $ £ % pounds May may Sat sat March noon Dana Okoye "
        "US us U.S. Bill İ ß X1 's ' \" ` “ ” ... [ ] \ud800"
    )
    pieces = vocabulary.split()
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choice(pieces) + rng.choice([*"     -/:.,\n", "", ". "]) for _ in range(6))
        mentions(text)
        assert all(lack.text in text for lack in Facts("").lacking(text))
        assert [lack for lack in Facts(text).lacking(text) if lack.kind != "quotation"] == [], text


@pytest.mark.parametrize("piece", ["9", "1,", "1.", "A.", "Ab ", "one ", '"a ', "` ", "May 1 ", "a'"])
def test_a_long_run_of_one_piece_is_read(piece):
    text = piece * 3000
    assert Facts(text).lacking(text) == []


def test_reference_summaries_rarely_lack_anything(shared):
    lines = (shared / "data/registers/train.jsonl").read_text(encoding="utf-8").splitlines()
    flagged = []
    for row in map(json.loads, lines[::10]):
        facts = Facts(row["article"])
        for register in ("formal", "neutral", "informal"):
            flagged += [bool(facts.lacking(sentence)) for sentence in split_sentences(row[register])]
    assert sum(flagged) <= 0.015 * len(flagged)


def test_a_quotation_may_close_up_a_hyphen():
    facts = Facts('She called it "pure fear-mongering" on Monday.')
    assert facts.lacking('She called it "pure fearmongering".') == []
    assert [lack.kind for lack in facts.lacking('She called it "pure warmongering".')] == ["quotation"]
