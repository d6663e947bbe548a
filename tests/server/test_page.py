"""The pages, in headless Chromium."""

import json
import shutil

import pytest
import samples
from playwright.sync_api import expect, sync_playwright
from scripted import ARTICLE, CLOSED, COST, CRACKS, PASSAGES

from sumtone.server.access import Access

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture
def visit(context):
    """Open a server's page. The test fails if it throws, breaks its own policy, or asks another site."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))

    def visit(served, path="/"):
        page.on("request", lambda request: request.url.startswith(served.url) or faults.append(request.url))
        page.goto(served.url + path)
        return page

    yield visit
    page.evaluate("localStorage.clear()")
    page.close()
    assert not faults


def summarize(page, text):
    page.get_by_role("textbox", name="Source").fill(text)
    page.get_by_role("button", name="Summarize").click()


def drop(page, name, content):
    script = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, [name, list(content)])


def before_mark(page):
    return page.locator("mark").evaluate("mark => mark.previousSibling.data")


def test_registers_side_by_side_and_a_length(visit, usual):
    page = visit(usual)
    page.get_by_role("radio", name="Side by side").check()
    summarize(page, ARTICLE)
    expect(page.locator(".card h2")).to_have_text(["Formal", "Neutral", "Informal"])
    assert len({card.bounding_box()["y"] for card in page.locator(".card").all()}) == 1
    asked = len(usual.model.batches)
    page.get_by_role("radio", name="Informal").check()
    expect(page.locator(".card h2")).to_have_text(["Informal"])
    assert len(usual.model.batches) == asked
    page.get_by_role("spinbutton").fill("10")
    page.keyboard.press("Enter")
    expect(page.locator(".prose")).to_have_text(CLOSED)

    page.reload()
    expect(page.get_by_role("radio", name="Informal")).to_be_checked()
    expect(page.get_by_role("spinbutton")).to_have_value("10")
    assert "bridge" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_offsets_are_code_points(visit, usual):
    page = visit(usual)
    page.get_by_role("tab", name="Restyle").click()
    # The sentence comes twice, so only its offsets can find the right one.
    opening = f"We met {'🌉' * 9} today. {COST} "
    page.get_by_role("textbox", name="Your draft").fill(opening + COST)
    page.keyboard.press("Control+Enter")
    page.locator(".sentence").nth(2).click()
    expect(page.locator("mark")).to_have_text(COST)
    assert before_mark(page) == opening


def test_evidence_is_still_found_after_an_edit(visit, usual):
    page = visit(usual)
    summarize(page, ARTICLE)
    sentence = page.get_by_role("button", name=CRACKS)
    expect(sentence).to_be_visible()
    page.get_by_role("textbox", name="Source").fill(f"Update. {ARTICLE}")
    expect(page.locator("#summarize").get_by_text("The text has changed")).to_be_visible()
    sentence.click()
    expect(page.locator("mark")).to_have_text(CRACKS)
    assert before_mark(page) == f"Update. {CLOSED} "


def test_evidence_far_down_is_scrolled_to_and_lies_under_its_text(visit, serve):
    page = visit(serve([COST]))
    summarize(page, ARTICLE.replace(COST, "\n" * 80 + COST))
    page.locator("#summarize .scroller").evaluate("pane => pane.scrollTop = 0")
    page.locator(".sentence").click()
    expect(page.locator("mark")).to_be_in_viewport()
    area = page.get_by_role("textbox", name="Source")
    assert area.evaluate("area => area.scrollHeight - area.previousElementSibling.offsetHeight") == 0


def test_a_doubtful_sentence_is_marked_in_words_and_shape(visit, usual):
    page = visit(usual)

    def doubted(route):
        reply = route.fetch().json()
        reply["results"][0]["sentences"][1] |= {"supported": False, "reason": "a later message overrules it"}
        route.fulfill(json=reply)

    page.route("**/v1/summarize", doubted)
    summarize(page, ARTICLE)
    doubtful = page.get_by_role("button", name="unverified")
    expect(doubtful).to_have_text(CRACKS)
    expect(doubtful.locator("span")).to_have_css("text-decoration-style", "wavy")
    expect(page.locator(".card footer")).to_have_text("1 of 2 sentences unverified")
    doubtful.click()
    expect(page.locator(".evidence")).to_contain_text("a later message overrules it")


def test_the_keyboard_alone_summarizes_copies_and_changes_tab(visit, usual):
    page = visit(usual)
    page.keyboard.insert_text(ARTICLE)
    page.keyboard.press("Control+Enter")
    copy = page.get_by_role("button", name="Copy")
    expect(copy).to_be_visible()
    for _ in range(5):  # Register, length, another length, Summarize, Copy.
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(copy).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"{CLOSED} {CRACKS}"
    for key, marked in [("Tab", [CLOSED]), ("ArrowRight", [CRACKS]), ("Escape", [])]:
        page.keyboard.press(key)
        expect(page.locator("mark")).to_have_text(marked)
    page.get_by_role("tab", name="Summarize").press("ArrowRight")
    expect(page.get_by_role("textbox", name="Your draft")).to_be_visible()


def test_a_dropped_file_shows_its_extracted_text_and_page(visit, usual):
    page = visit(usual)
    area = page.get_by_role("textbox", name="Source")
    area.fill("Typed before.")
    pages = (samples.drawn((20, 700, text, 5)) for text in (CLOSED, " ".join(PASSAGES[1:])))
    drop(page, "bridge.pdf", samples.pdf(*pages))
    page.get_by_role("button", name=CRACKS).click()
    expect(page.locator("mark")).to_have_text(CRACKS)
    expect(page.locator(".evidence")).to_contain_text("on page 2")

    page.get_by_role("button", name="Close", exact=True).click()
    expect(page.locator(".card")).to_have_count(0)
    page.get_by_role("button", name="Clear").click()
    expect(area).to_have_value("")
    page.keyboard.press("ControlOrMeta+z")
    expect(area).to_have_value("Typed before.")


def test_a_table_offers_each_of_its_documents(visit, usual):
    page = visit(usual)
    rows = [{"id": "a", "text": text} for text in (" ", ARTICLE, f"{COST} {ARTICLE}")]
    table = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": "\n".join(map(json.dumps, rows)).encode()}
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files(table)
    expect(page.locator(".prose")).to_have_text(f"{CLOSED} {CRACKS}")
    page.get_by_role("combobox").select_option(index=2)
    expect(page.locator("#summarize .mirror")).to_have_text(f"{COST} {ARTICLE}")
    page.get_by_role("combobox").select_option(index=0)
    expect(page.get_by_role("alert")).to_contain_text("is empty")


def test_the_second_tab_restyles_a_draft_in_its_layout(visit, usual):
    page = visit(usual)
    page.get_by_role("tab", name="Restyle").click()
    draft = "# Permit\n\n- We got the permit on Monday.\n- The crew starts next week."
    drop(page, "draft.md", draft.encode())
    expect(page.get_by_role("textbox", name="Your draft")).to_have_value(draft)
    page.get_by_role("button", name="Restyle").click()
    page.locator(".changed").click()
    assert page.locator(".prose").inner_text() == draft.replace("got", "obtained")
    expect(page.locator("mark")).to_have_text("We got the permit on Monday.")


def test_markup_stays_text(visit, usual):
    page = visit(usual)
    markup = "<img src=x onerror=alert(1)>"
    drop(page, f"{markup}.txt", f"The sign said {markup} in red. {ARTICLE}".encode())
    page.locator(".sentence").first.click()
    for place in (".prose", "mark", "blockquote", "#summarize .source h2"):
        expect(page.locator(place)).to_contain_text(markup)
    drop(page, f"{markup}.txt", b" ")
    expect(page.get_by_role("alert")).to_contain_text(f"{markup}.txt is empty")
    expect(page.locator("main img")).to_have_count(0)


def test_progress_cancelling_and_errors(visit, serve, until):
    served = serve(body_bytes=2000)
    page = visit(served)
    summarize(page, "")
    expect(page.get_by_role("alert")).to_contain_text("nothing to summarize")
    served.model.free.clear()
    summarize(page, ARTICLE)
    expect(page.get_by_role("progressbar")).to_be_visible()
    until(lambda: served.model.batches)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    until(lambda: not served.server.server_state.tasks)
    expect(page.get_by_role("alert")).to_have_count(0)

    summarize(page, ARTICLE * 10)
    expect(page.get_by_role("alert")).to_contain_text("The request is over")
    page.route("**/v1/summarize", lambda route: route.abort())
    summarize(page, ARTICLE)
    expect(page.get_by_role("alert")).to_contain_text("Cannot reach the server")


def test_a_key_is_asked_for_until_it_is_right(visit, serve):
    page = visit(serve(access=Access("sesame")))
    summarize(page, ARTICLE)
    for title, key in [("This server needs a key", "barley"), ("That key was not accepted", "sesame")]:
        page.get_by_role("dialog", name=title).get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    expect(page.locator(".prose")).to_contain_text(CLOSED)
    page.reload()
    summarize(page, ARTICLE)
    expect(page.locator(".prose")).to_contain_text(CLOSED)


def test_a_model_brings_its_own_styles(visit, serve):
    page = visit(serve(styles=["polite", '<b>"blunt"'], check=False, restyles=False))
    expect(page.locator(".register label")).to_have_text(["Polite", '<b>"blunt"', "Side by side"])
    expect(page.get_by_role("tab")).to_have_text(["Summarize"])
    page.get_by_role("radio", name="Side by side").check()
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".card h2")).to_have_text(["Polite", '<b>"blunt"'])
    expect(page.locator(".card footer").first).to_contain_text("Not checked")


def test_dark_mode_at_a_phones_width(visit, usual):
    page = visit(usual)
    page.set_viewport_size({"width": 320, "height": 640})
    brightness = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] / 255"
    assert page.evaluate(brightness) > 0.8
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 0.2
    page.get_by_role("radio", name="Side by side").check()
    summarize(page, ARTICLE.replace("old", "o" * 60))
    page.locator(".sentence").first.click()
    expect(page.locator("blockquote")).to_be_in_viewport()
    sentence, evidence = (page.locator(each).first.bounding_box() for each in (".sentence", ".evidence"))
    assert sentence["y"] + sentence["height"] <= evidence["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("path", ["/", "/docs"])
@pytest.mark.parametrize("size", ["100%", "125%", "150%"])
def test_wider_letters_do_not_push_the_page_off_a_phone(visit, usual, path, size):
    page = visit(usual, path)
    page.set_viewport_size({"width": 320, "height": 640})
    page.evaluate("size => { document.documentElement.style.fontSize = size; }", size)
    if path == "/":
        summarize(page, ARTICLE)
        page.locator(".sentence").first.click()
    else:
        page.get_by_text("Try it").first.click()
    outside = "all => all.filter(tag => tag.getBoundingClientRect().right > 320).map(tag => tag.outerHTML)"
    assert page.locator("body *").evaluate_all(outside) == []


def test_the_api_pages_examples_all_work(visit, usual):
    page = visit(usual, "/docs")
    for route in ("summarize", "summarize/file", "restyle", "score/formality", "score/support"):
        section = page.get_by_role("region", name=f"/v1/{route}", exact=True)
        section.get_by_text("Try it").click()
        if route.endswith("file"):
            file = {"name": "a.txt", "mimeType": "text/plain", "buffer": ARTICLE.encode()}
            section.get_by_label("File").set_input_files(file)
        section.get_by_role("button", name="Send").click()
        expect(section.get_by_role("status")).to_contain_text('200 { "results"')
