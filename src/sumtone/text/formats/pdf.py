"""The words of a PDF, with their places on the page."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from sumtone.errors import SumtoneError, first_line, require
from sumtone.text.formats.layout import Line, Word, lines_of, pages_text
from sumtone.text.limits import check_words, too_large
from sumtone.text.sources import Source

MAX_PAGES = 5000
# PDFium puts this in place of a hyphen that ends a line, and leaves the line break out.
_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s\0{_HYPHEN}]+{_HYPHEN}?")


def read_pdf(source: Source) -> tuple[str, list[int], list[int]]:
    """The text, the offset at which each page starts, and the numbers of the pages with only pictures."""
    pdfium = require("pypdfium2", "documents")
    pages: list[list[Line]] = []
    scanned = []
    try:
        with closing(pdfium.PdfDocument(source.file)) as document:
            _check_length(document, source.name)
            for number, page in enumerate(document, start=1):
                with closing(page):
                    pages.append(lines_of(list(_words(page.get_textpage(), pdfium.raw)), number))
                    if not pages[-1] and any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                        scanned.append(number)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise SumtoneError(f"{source.name} is encrypted; save a copy without the password") from error
        raise SumtoneError(f"{source.name} is a damaged PDF ({first_line(error)}); get it again") from error
    if not any(pages):
        raise SumtoneError(f"{source.name} has no text, so it may be a scan; run OCR on it first")
    return *pages_text(pages), scanned


def _check_length(document: Any, name: str) -> None:
    """A pass without the words' places, which is several times as quick."""
    if len(document) > MAX_PAGES:
        raise too_large(name, f"{MAX_PAGES:,} pages")
    words = 0
    for page in document:
        with closing(page):
            words += len(page.get_textpage().get_text_range().split())
        check_words(words, name)


def _words(page: Any, raw: Any) -> Iterator[Word]:
    # One by one, because positions in the page's whole text are not those of its characters.
    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    for word in _WORD.finditer(text):
        turns = round(raw.FPDFText_GetCharAngle(page, word.start()) / (math.pi / 2))
        left, bottom, _, top = _upright(page.get_charbox(word.start(), loose=True), turns)
        right = _upright(page.get_charbox(word.end() - 1, loose=True), turns)[2]
        spelled = word.group().encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield Word(spelled.replace(_HYPHEN, "-"), left, right, bottom, max(top - bottom, 1.0))


def _upright(box: tuple[float, float, float, float], turns: int) -> tuple[float, float, float, float]:
    """The box of a character drawn so many quarter turns clockwise, as on a landscape page, turned back."""
    left, bottom, right, top = box
    for _ in range(turns % 4):
        left, bottom, right, top = -top, left, -bottom, right
    return left, bottom, right, top
