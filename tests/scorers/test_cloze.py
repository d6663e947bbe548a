import pytest

from sumtone.scorers.cloze import answers_found, entities


def test_answers_match_as_whole_words_whatever_their_case():
    summary = "jean - luc left new york 's art fair ."
    assert answers_found(summary, ["Jean-Luc", "New York", "New York", "Art Fair"]) == 4
    assert answers_found(summary, ["Luc Jean", "Yor", "York City", "", "."]) == 0
    assert answers_found("", [""]) == 0


@pytest.mark.parametrize(
    ("reference", "article", "expected"),
    [
        ("Police met Ana Silva in Rio, Brazil, at 9:30.", "", ["Ana Silva", "Rio", "Brazil", "9:30"]),
        ("The Red Cross paid $1,200. NASA did not, and I left.", "", ["Red Cross", "1,200", "NASA"]),
        ("Obama spoke. Crowds left.", "They saw Obama and the crowds.", ["Obama"]),
        ("Jean-Luc Picard saw Rome and Rome's walls", "", ["Jean Luc Picard", "Rome"]),
        ("nothing here", "", []),
    ],
)
def test_the_proxy_finds_names_and_numbers(reference, article, expected):
    assert entities(reference, article) == expected
