import shutil

import pytest
from playwright.sync_api import sync_playwright
from raters import QUESTIONS, results, rows, write_rows

CHROMIUM = shutil.which("chromium")
HOSTILE = "</template></script><img src=x onerror=\"document.title='run'\"> &amp; <!-- é 日本"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser.new_page()
        browser.close()


def test_a_page_is_filled_in_and_its_answers_are_collected(cli, page, tmp_path):
    records = [
        {name: text if name in ("id", "domain") else text + HOSTILE for name, text in row.items()}
        for row in rows({"slow": "news", "hasty": "news", "careless": "news"})
    ]
    study = tmp_path / "study"
    table = write_rows(tmp_path / "rows.jsonl", records)
    cli("study", "export", table, "--out", study, "--raters", 1, "--min-seconds", 100)
    address = (study / "pages" / "rater-1.html").as_uri()
    requests, errors = set(), []
    page.on("request", lambda request: requests.add(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto(address)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    digits = {"ours_formal": "5433", "voto_formal": "4533", "ours_informal": "1334", "voto_informal": "2323"}
    for number in (1, 2, 3):
        _, article, *summaries = page.locator("main .text").all_text_contents()
        (row,) = (row for row in records if row["article"] == article)
        keys = "".join(digits[name] for text in summaries for name in digits if row[name] == text)
        page.keyboard.type(keys[:5])
        page.keyboard.press("Enter")
        assert page.locator("main [type=radio]").count() == 80  # Unanswered questions hold the rater here.
        page.clock.run_for(2_000 if row["id"] == "hasty" else 60_000)
        page.reload()  # Neither the ratings nor the time are lost.
        page.keyboard.type(keys[5:])
        page.keyboard.press("Enter")
        page.clock.run_for(41_000)
        assert page.locator("#progress").text_content() == f"{number - 1} of 3 done"
        for option in page.locator("main .option").all():
            if row["id"] == "careless" or option.text_content() in summaries:
                option.locator("input").press("Space")
        page.keyboard.press("Enter")

    with page.expect_download() as download:
        page.get_by_role("button", name="Save answers", exact=True).press("Enter")
    saved = study / "answers" / download.value.suggested_filename
    download.value.save_as(saved)
    assert page.locator("textarea").input_value() == saved.read_text()
    assert (requests, errors, page.title()) == ({address}, [], "Rate summaries (rater 1)")

    run = cli("study", "collect", study, "--json")
    assert results(run, "raters", accepted=1, too_fast=1, failed_check=1, unanswered=0)
    for register, expected in [("formal", [1, -1, 0, 0]), ("informal", [1, 0, 1, 1])]:
        found = {each["question"]: each for each in results(run, "between", register=register)}
        assert [found[name]["wins"] - found[name]["losses"] for name in QUESTIONS] == expected
