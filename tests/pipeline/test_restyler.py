import pytest
from scripted import checker, restyler

from sumtone import SumtoneError
from sumtone.pipeline.restyler import keeps_form

GOT = {"got": "obtained"}
NOTES = """\
# What we got

Hi Raj,

We got 14 crates from Irena Voss.  We got a van too.

- we got cups
- We got plates.
  1. We got the list at https://example.com/a_b?c=1 today.

```
we got = 1
```

| what we got | count |
|---|---|
| we got cups | 3 |

Thanks,
Mei"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_prose_changes(line_end):
    source = NOTES.replace("\n", line_end)
    result = restyler(GOT, check=checker()).restyle(source, "formal")
    assert result.summary == source.replace("We got", "We obtained").replace("- we got", "- we obtained")
    assert (result.warnings, result.supported, len(result.sentences)) == ([], True, 5)
    for each in result.sentences:
        assert each.text == source[slice(*each.evidence)].replace("got", "obtained")


@pytest.mark.parametrize(
    ("original", "rewrite", "kept"),
    [
        ("Voss got 14 crates.", "Voss obtained fourteen crates.", True),
        ("We can't come, so don't wait.", "We cannot attend; please do not wait.", True),
        ("Voss got 14 crates.", "Voss got 40 crates.", False),
        ("Voss got 14 crates.", "Voss got some crates.", False),
        ("Voss got some crates.", "Voss got 14 crates.", False),
        ("We paid Irena Voss.", "We paid the supplier.", False),
        ("We paid the supplier.", "We paid Irena Voss.", False),
        ("See https://example.com/a.", "Please see https://example.com/a.", True),
        ("See https://example.com/a.", "See https://example.com/b.", False),
        ("See https://example.com/a.", "See https://example.com/about.", False),
        ("Write to mei@example.com now.", "Write to may@example.com now.", False),
        ("Write to the desk now.", "Write to desk@example.com now.", False),
        ("Run `make all` first.", "Run `make` first of all.", False),
        ("Set max_words first.", "Set max words first.", False),
        ("It is **very** late.", "It is very late.", False),
        ('She said "no way" to it.', 'She said "certainly not" to it.', False),
        ("It takes two weeks.", "It is a two-week job.", True),
        ("Two weeks.", "Two.", False),
        ("It takes 3 days.", "It takes 3 hours.", False),
        ("The battery can overheat.", "The battery may overheate.", False),
        ("The flurbles do not matter.", "The flurble's worth doesn't count.", False),
        ("The flurble does not matter.", "The flurble's worth doesn't count.", True),
        ("Is it done?", "It is done.", False),
        ("It is done.", "It is done and", False),
        ("It is done, and the rest of it will follow later on.", "It is done.", False),
        ("It is done.", "It is done, and the rest of it will follow later on.", False),
    ],
)
def test_a_rewrite_keeps_names_numbers_and_literal_text(original, rewrite, kept):
    assert keeps_form(original, rewrite) == kept


@pytest.mark.parametrize("swaps", [{"14": "15"}, {"got 14": "never got 14"}, {"only ": ""}])
def test_a_sentence_whose_rewrite_fails_stays_as_it_was_written(swaps):
    opening = "After a long wait at the northern depot we only got 14\ncrates of the paper that was ordered."
    loaded = restyler(swaps | GOT, check=checker(never=0.4, only=0.4))
    result = loaded.restyle(f"{opening} We got a van.", "formal")
    assert result.summary == f"{opening} We obtained a van."
    assert [each.support for each in result.sentences] == [1.0, 0.75]
    assert result.warnings[0].startswith("1 of 2 sentences stay as they were in the formal text")


def test_the_most_fitting_rewrite_that_passes_is_taken():
    loaded = restyler({"got": "had"}, {"got": "never acquired"}, GOT, {}, check=checker(never=0.1))
    found = loaded.restyle_many(["We got it."], "all")
    assert [each.summary for each in found] == ["We obtained it.", "We had it.", "We got it."]


def test_without_the_check_the_rules_still_hold():
    result = restyler({"14": "15"} | GOT).restyle("We got 14. We got it.", "formal")
    assert (result.summary, result.supported, result.sentences) == ("We got 14. We obtained it.", None, None)


def test_a_long_text_keeps_its_order_across_batches():
    source = "\n\n".join(f"We got crate {number % 110}." for number in range(130))
    assert restyler(GOT).restyle(source, "formal").summary == source.replace("got", "obtained")


def test_a_sentence_too_long_for_one_rewrite_keeps_its_punctuation():
    source = "We got pens, " + "and we got more of the blue paper, " * 14 + "and that was all."
    loaded = restyler(GOT | {",.": "."})
    assert loaded.restyle(source, "formal").summary == source.replace("got", "obtained")


def test_a_text_without_prose_is_returned_with_a_warning():
    result = restyler(GOT).restyle("# What we got", "formal")
    assert result.summary == "# What we got"
    assert "nothing was rewritten" in result.warnings[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.restyle(" ", "formal"), "is empty"),
        (lambda r: r.restyle("Go.", "casual"), "choose formal, neutral, informal"),
        (lambda r: r.restyle("Go.", "all"), "call restyle_many"),
        (lambda r: r.restyle_many("Go.", "formal"), "for one text, call restyle"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(SumtoneError, match=message):
        call(restyler(GOT))
