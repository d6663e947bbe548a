"""Take the README's picture of the page: the bundled example, summarized by a real server.

    python scripts/screenshot.py

It needs chromium on PATH. The page uses the system's fonts; on Debian, install fonts-inter and
fonts-sil-charis first.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"
WIDTH, LEAST_HEIGHT = 1280, 730


@contextmanager
def serving(options: list[str]) -> Iterator[str]:
    command = [sys.executable, "-m", "sumtone", "serve", "--port", "0", *options]
    keyless = os.environ | {"SUMTONE_API_KEY": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=keyless) as server:
        assert server.stderr
        try:
            while not (line := server.stderr.readline()).startswith("Serving on "):
                print(line or sys.exit("the server did not start"), end="", file=sys.stderr)
            yield line.split()[-1]
        finally:
            server.terminate()
            server.wait()


def pose(page: Page, sentence: int) -> None:
    page.get_by_role("radio", name="Side by side").check()
    page.get_by_role("button", name="Try an example").click()
    problem = page.get_by_role("alert")
    page.locator(".card").or_(problem).first.wait_for(timeout=600_000)
    if problem.count():
        sys.exit(problem.inner_text())
    if sentences := page.locator(".sentence").all():
        sentences[min(sentence, len(sentences)) - 1].click()
    hidden = page.locator("#summarize .output").evaluate("pane => pane.scrollHeight - pane.clientHeight")
    page.set_viewport_size({"width": WIDTH, "height": LEAST_HEIGHT + hidden})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path, default=PICTURE)
    parser.add_argument("--sentence", type=int, default=2, help="which to select, counted from 1")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--no-check", action="store_true")
    arguments = parser.parse_args()
    options = ["--model", arguments.model] if arguments.model else []
    options += ["--no-check"] if arguments.no_check else []
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("install chromium")

    with serving(options) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        page = browser.new_page(
            viewport={"width": WIDTH, "height": LEAST_HEIGHT},
            device_scale_factor=1.5,
            color_scheme="dark" if arguments.dark else "light",
        )
        page.goto(url)
        pose(page, arguments.sentence)
        page.screenshot(path=arguments.out)
    print(arguments.out)


if __name__ == "__main__":
    main()
