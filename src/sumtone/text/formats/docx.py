"""Word documents, with tracked changes accepted."""

import re
import zipfile

from sumtone.errors import SumtoneError, first_line, require
from sumtone.text.formats.html import html_text
from sumtone.text.limits import check_bytes, check_expansion, check_words
from sumtone.text.sources import Source

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_TAG = re.compile(rb"<[^<>]*>")
_NOTE_LINKS = re.compile(r'<a href="#(?:foot|end)note-[^<>]*>[^<>]*</a>')


def docx_text(source: Source) -> str:
    try:
        _check(source)
        mammoth = require("mammoth", "documents")
        with source.file.open("rb") as file:
            markup = mammoth.convert_to_html(
                file,
                convert_image=lambda image: [],
                style_map="p[style-name='Title'] => h1:fresh",
                include_embedded_style_map=False,
                external_file_access=False,
            ).value
    except SumtoneError:
        raise
    except Exception as error:  # mammoth has no error of its own: damage surfaces as almost any kind.
        raise SumtoneError(
            f"{source.name} is a damaged Word file ({first_line(error)}); save it again from Word"
        ) from error
    return html_text(_NOTE_LINKS.sub("", markup), source.name)


def _check(source: Source) -> None:
    """Refuse before the slow parse. zipfile gives no more of a part than the size that it declares."""
    with zipfile.ZipFile(source.file) as archive:
        main = next(filter(_MAIN_PART.fullmatch, archive.namelist()), None)
        if main is None:
            raise SumtoneError(
                f"{source.name} is a zip archive and not a Word document; "
                "unpack it, or export it as DOCX, PDF or CSV"
            )
        size = sum(part.file_size for part in archive.infolist())
        check_expansion(source.file.stat().st_size, size, source.name)
        check_bytes(size, source.name)
        check_words(len(_TAG.sub(b"", archive.read(main).replace(b"</w:p>", b" ")).split()), source.name)
