import gzip
import io
import json
import os
import sys
import tracemalloc
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from samples import PICTURE, archive, docx, drawn, mbox, message, paragraph, pdf

from sumtone.text import limits
from sumtone.text.documents import Document, Failure, count_documents, read_documents
from sumtone.text.reading import read_passages
from sumtone.text.sources import gathered

ROWS = [("Region", "Budget", "Actual"), ("North", "$4.0M", "$4.3M"), ("South", "", "$2.1M")]
REPORT = """# Third quarter.
The quarter was mixed, as the café in the south lost a large customer.
Hiring frozen.
Prices under review.
Region: North; Budget: $4.0M; Actual: $4.3M.
Region: South; Actual: $2.1M."""
MARKDOWN = """---
layout: report
---
# Third quarter

The quarter was **mixed**, as the [café](https://example.com) in the south
lost a large customer.

- Hiring frozen ~~until May~~
- Prices under review

| Region | Budget | Actual |
|---|---|---|
| North | $4.0M | $4.3M |
| South | | $2.1M |
"""
HTML = """<!doctype html><html><head><title>Site</title><style>p {color: red}</style></head><body>
<header><a href="/">Example Freight</a></header><nav><a href="/a">About us</a></nav>
<div class="cookie-banner">We use cookies</div><div class="page has-sidebar"><h1>Third quarter</h1>
<p>The quarter was <b>mixed</b>, as the caf&eacute; in the south<br>
lost a large customer.<script>track()</script><span hidden>Buy now</span>
<ul><li>Hiring frozen<li>Prices under review</ul>
<table><tr><th>Region<th>Budget<th>Actual<tr><td>North<td>$4.0M<td>$4.3M<tr><td>South<td><td>$2.1M</table>
</div><ul><li><a href="/1">Jobs</a><li><a href="/2">Press</a><li><a href="/3">Shop</a></ul>
<footer>Copyright</footer></body></html>"""
DOCX = docx(
    '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Third quarter</w:t></w:r></w:p>'
    + "".join(map(paragraph, [REPORT.splitlines()[1], "Hiring frozen"]))
    + "<w:p><w:del><w:r><w:delText>Pay</w:delText></w:r></w:del><w:ins><w:r><w:t>Prices</w:t></w:r></w:ins>"
    + "<w:r><w:t> under review</w:t></w:r></w:p><w:tbl>"
    + "".join(
        "<w:tr>" + "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) + "</w:tr>" for row in ROWS
    )
    + "</w:tbl>"
)
PDF = pdf(
    drawn(
        (72, 720, "Third quarter", 16),
        (72, 700, "The quarter was mixed, as the café in the south lost a large cus-"),
        (72, 688, "tomer."),
        *[(72, 670, "•"), (90, 670, "Hiring frozen"), (72, 658, "•"), (90, 658, "Prices under review")],
        *[(72 + 90 * x, 630 - 14 * y, cell) for y, row in enumerate(ROWS) for x, cell in enumerate(row)],
        (300, 40, "Page 1 of 1"),
    )
)
ENCRYPTION = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)


def parquet(rows):
    data = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), data)
    return data.getvalue()


def read_all(*paths, **options):
    with gathered([*map(Path, paths)]) as sources:
        found = list(read_documents(sources, **options))
    return found


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The documents of a file, or for the name "-" of standard input, with this content."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else bytes(content)
        if name == "-":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        else:
            Path(name).write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
        return read_all(name, **options)

    return read


def short(value):
    return value if isinstance(value, str) and len(value) < 30 else ""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", REPORT.encode("cp1252")),
        ("a.md", MARKDOWN),
        ("a.MD.gz", MARKDOWN.replace("\n", "\r\n").encode("utf-16")),
        ("a.html", HTML),
        (
            "a.htm",
            HTML.replace("&eacute;", "é").replace("<head>", "<head><meta charset=latin1>").encode("cp1252"),
        ),
        ("a.docx", DOCX),
        ("a.pdf", PDF),
        ("a.pdf.gz", PDF),
        ("misnamed.txt", PDF),
        ("-", PDF),
        ("-", DOCX),
        ("-", HTML),
    ],
    ids=short,
)
def test_every_format_gives_the_same_text(read, name, content):
    assert [(each.id, each.text, each.warnings) for each in read(name, content)] == [(name, REPORT, ())]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_and_markdown_files_keep_their_own_text(read, encoding):
    text = MARKDOWN.replace("\n", "\r\n")
    assert read("a.txt", text.encode(encoding)) == [Document("a.txt", text)]
    assert read("a.md", text.encode(encoding)) == [Document("a.md", REPORT, original=text)]
    assert Document("a.txt", text).page_at(0) is None


def test_extracted_lines_are_not_taken_for_hard_wraps(read):
    lines = [
        "The board agreed to each of these points:",
        "no more hiring until the end of May;",
        "no travel.",
    ]
    (found,) = read("a.html", "<h2>Pay</h2>" + "".join(f"<p>{line}" for line in lines))
    passages = [(each.text, each.heading) for each in read_passages(found.text)]
    assert passages == [("Pay.", True), *((line, False) for line in lines)]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<table><tr><th rowspan=2>Region<th colspan=2>Sales<tr><th>2025<th>2026"
            "<tr><td rowspan=2>North<td>1<td>2<tr><td>3<td>4</table>",
            "Region: North; Sales 2025: 1; Sales 2026: 2.\nRegion: North; Sales 2025: 3; Sales 2026: 4.",
        ),
        (
            "<table><tr><td colspan=3>Sales<tr><td><td>2025<td>2026<tr><th>North<td>1<td>2</table>",
            "Sales.\nNorth; 2025: 1; 2026: 2.",
        ),
        ("<table><tr><td>Date<td>3 May<tr><td>Place:<td>Houston</table>", "Date: 3 May.\nPlace: Houston."),
        ("<table><tr><td>North<td>1<td>2<tr><td>South<td>3<td>4</table>", "North; 1; 2.\nSouth; 3; 4."),
        ("<table><tr><td><h1>News</h1><table><tr><td>We moved</table></table>", "# News.\nWe moved."),
        ("<form><p>The whole page is in a form</p></form><p>Legal", "The whole page is in a form.\nLegal."),
        ("<div>Welcome</div><article><h1>Roof</h1>It leaks</article><div>Bye</div>", "# Roof.\nIt leaks."),
        ("<p>It cost 40<sup>2</sup> on the 3<sup>rd</sup><br>Mei", "It cost 40^2 on the 3rd.\nMei."),
        ("<p>It leaks<div id=comments>What a long comment this is</div>", "It leaks."),
        ("<html><body>One</body></html><p>Two", "One.\nTwo."),
        ("<div>" * 400 + "Deep", "Deep."),
    ],
    ids=short,
)
def test_html_structure(read, markup, text):
    assert read("a.html", markup) == [Document("a.html", text)]


def test_markdown_keeps_unmarked_lines_apart_and_says_what_is_done(read):
    (found,) = read("a.md", "Agenda\nBudget\n\n- [x] Hire\n- [ ] Move\n\nType `<b>`")
    assert found.text == "Agenda.\nBudget.\nDone: Hire.\nTo do: Move.\nType <b>."


def test_a_pdf_runs_on_across_pages_without_their_margins_and_warns_of_scanned_ones(read):
    def page(number, text):
        return drawn((72, 760, "Annual report"), (72, 700 - number, text), (72, 40, f"Draft - {number}"))

    content = pdf(page(1, "The roof will be"), page(2, "replaced."), PICTURE, page(4, "It leaks."))
    warning = "pages with only pictures were not read: 3; run OCR on them"
    text = "Annual report.\nThe roof will be replaced.\nIt leaks."
    assert read("a.pdf", content) == [Document("a.pdf", text, (warning,), pages=(0, 32, 42, 42))]


def test_pdf_pages_are_right_within_a_word_or_table_and_past_blank_ones(read):
    def rows(*rows):
        return [(72 + 90 * x, 630 - 14 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]

    first = drawn((72, 700, "The quarter was mixed, as the south lost a large cus-"))
    second = drawn((72, 690, "tomer."), *rows(*ROWS[:2]))
    (found,) = read("a.pdf", pdf(b"", first, b"", second, drawn(*rows(ROWS[2])), b""))
    passages = read_passages(found.text)
    assert [(found.page_at(each.start), found.page_at(each.end - 1)) for each in passages] == [
        (2, 4),
        (4, 4),
        (5, 5),
    ]
    split = found.text.index("tomer")
    assert [*map(found.page_at, (split - 1, split, len(found.text)))] == [2, 4, 5]


@pytest.mark.parametrize(("turn", "rotate"), [(b"0 1 -1 0 612 0", 90), (b"0 -1 1 0 0 792", 270)])
def test_a_rotated_pdf_page(read, turn, rotate):
    cells = [(72 + 90 * x, 500 - 14 * y, cell) for y, row in enumerate(ROWS) for x, cell in enumerate(row)]
    (found,) = read(
        "a.pdf", pdf(turn + b" cm " + drawn((72, 540, "Results for the North"), *cells), rotate=rotate)
    )
    assert found.text.splitlines() == ["Results for the North.", *REPORT.splitlines()[-2:]]


def test_a_pdf_table_keeps_its_columns_past_a_wrapped_cell(read):
    rows = [("", "2025", "2026"), ("Sales of", "1", "2"), ("used cars", "", ""), ("Rent", "", "4")]
    cells = [(72 + 90 * x, 630 - 12 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    (found,) = read("a.pdf", pdf(drawn(*cells, (72, 560, "That is all"))))
    assert found.text == "Sales of used cars; 2025: 1; 2026: 2.\nRent; 2026: 4.\nThat is all."


@pytest.mark.parametrize(
    "mail",
    [
        message("The café’s audit moved."),
        message("The café’s audit moved.", charset="cp1252", cte="base64"),
        message("<p>The café’s <i>audit</i> moved", subtype="html", cte="quoted-printable"),
        message("The café’s \naudit moved.", params={"format": "flowed"}),
        bytes(message("The café’s audit moved.")).replace(b"utf-8", b"unknown").replace(b"\n", b"\r\n"),
    ],
    ids=short,
)
@pytest.mark.parametrize("name", ["a.eml", "-"])
def test_a_message_has_its_sender_and_subject(read, name, mail):
    text = "From: Mei Tanaka.\nSubject: Audit.\n\nThe café’s audit moved."
    assert read(name, mail) == [Document(name, text, title="Mei Tanaka: Audit")]


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("=?utf-8?q?Zo=C3=AB?= <z@example.com>", "Zoë"),
        ("Zoë <z@example.com>", "Zoë"),
        ("z@example.com", "z@example.com"),
        ("Tanaka, Mei <m@example.com>", "Tanaka, Mei"),
        ("Mei Tanaka", "Mei Tanaka"),
    ],
)
def test_senders(read, header, sender):
    assert read("a.eml", f"From: {header}\n\nHello.")[0].title == sender


def test_one_alternative_is_read_and_attachments_are_named(read):
    mail = message("See the HTML version.")
    mail.add_alternative("<p>The agenda is attached.", subtype="html")
    mail.add_attachment(PDF, "application", "pdf", filename="agenda.pdf")
    mail.add_attachment("Secret.", filename="notes.txt")
    (found,) = read("a.eml", mail)
    assert found.text == "From: Mei Tanaka.\nSubject: Audit.\n\nThe agenda is attached."
    assert found.warnings == ("attachments were not read: agenda.pdf, notes.txt",)


@pytest.mark.parametrize("name", ["a.mbox", "a.mbox.gz", "Inbox"])
def test_a_mailbox_has_a_document_a_message(read, name):
    one, two, three = read(name, mbox(message(">From May on."), message(""), message("Three.", "Lease")))
    assert (one.id, one.text.splitlines()[-1]) == (f"{name}:1", "From May on.")
    assert two == Failure(f"{name}:2", f"{name}, message 2 has no text in its body; leave it out")
    assert (three.id, three.title) == (f"{name}:3", "Mei Tanaka: Lease")


def test_a_pasted_thread_is_text(read):
    text = "From: Mei\nSubject: Audit\n\nIt moved."
    assert read("-", text) == [Document("-", text)]


RECORDS = [
    {"ID": "a", "Body": "# <b>As is</b>\n- one"},
    {"ID": "b", "Body": "It was too long for one line and so\nit broke."},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.parquet", parquet([*RECORDS, {"ID": None, "Body": None}])),
        ("a.parquet.gz", parquet(RECORDS)),
        ("a.json.gz", json.dumps(RECORDS)),
        ("-", json.dumps(RECORDS, indent=2).encode("utf-16")),
        ("-", gzip.compress("\n".join(map(json.dumps, RECORDS)).encode())),
        ("a.csv", "Notes\n\nID;Body\n" + "".join('{ID};"{Body}"\n;\n'.format(**row) for row in RECORDS)),
    ],
    ids=short,
)
def test_cells_stay_as_they_are(read, name, content):
    assert read(name, content) == [
        Document("a", "# <b>As is</b>\n- one"),
        Document("b", "It was too long for one line and so\nit broke."),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "story\nOne.\nTwo.\n"),
        ("a.jsonl", '{"story": "A"}\n' * 3),
        ("a.parquet", parquet([{"story": "A"}] * 3)),
    ],
    ids=short,
)
def test_a_missing_column_is_one_error(read, name, content):
    (failure,) = read(name, content)
    assert failure.id == name
    assert failure.error.endswith("the columns present are 'story'; name the text column with --text-field")


def test_a_first_row_without_the_column_fails_alone(read):
    first, second = read("a.jsonl", '{"id": 1}\n{"id": 2, "text": "Two."}')
    assert (type(first), first.id, second) == (Failure, 1, Document(2, "Two."))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf(PICTURE), "may be a scan"),
        ("a.pdf", pdf(drawn((72, 700, "Secret")), trailer=ENCRYPTION), "is encrypted"),
        ("a.pdf", PDF[:200], "damaged PDF"),
        ("a.pdf", "", "is empty"),
        ("a.docx", DOCX[:200], "damaged Word file"),
        ("a.docx", docx("<w:p>"), "damaged Word file"),
        ("a.docx", docx(""), "is empty"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted or old Office file"),
        ("a.xlsx", archive({"xl/workbook.xml": ""}), "not a Word document"),
        ("a.rtf", r"{\rtf1 Hello}", "is RTF"),
        ("a.html", "<script>draw()</script>", "is empty"),
        ("a.html", "<!-- -->", "is empty"),
        ("a.html", "Top" + "<div>" * 3000 + "Deep", "damaged HTML"),
        ("a.eml", "Just some words.", "no mail headers"),
        ("a.eml", "Content-Type: application/pkcs7-mime\n\nAAAA", "is encrypted"),
        ("a.eml", "Content-Type: application/pdf; name=x.pdf\n\nAAAA", "attachments (x.pdf)"),
        ("a.mbox", message("One."), '"From " line'),
        ("a.parquet", "PAR1", "whole Parquet file"),
        ("a.txt", gzip.compress(b"Some words.")[:-6], "damaged gzip"),
        ("a.txt.gz", gzip.compress(b"Some words."), "archive inside an archive"),
        ("a.txt.gz", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not text"),
    ],
    ids=short,
)
def test_refusals_name_the_file_and_the_reason(read, name, content, reason):
    (failure,) = read(name, content)
    assert reason in failure.error
    assert name in failure.error
    assert "\n" not in failure.error


def test_the_word_limit_is_exact(read):
    assert type(read("a.txt", "a " * 1_000_000)[0]) is Document
    assert read("a.txt", "a " * 1_000_000 + "a") == [
        Failure("a.txt", "a.txt is past the limit of 1,000,000 words for one document; split it into parts")
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", MARKDOWN),
        ("a.html", HTML),
        ("a.pdf", PDF),
        ("a.docx", DOCX),
        ("a.eml", message(REPORT)),
        ("a.jsonl", json.dumps({"text": REPORT})),
    ],
    ids=short,
)
def test_every_format_has_the_word_limit(read, monkeypatch, name, content):
    monkeypatch.setattr(limits, "MAX_WORDS", 20)
    assert "past the limit of 20 words" in read(name, content)[0].error


def test_an_archive_that_expands_hugely_is_refused(read):
    huge = b"a" * 51_000_000
    for name, content in [("a.jsonl.gz", huge), ("a.docx", archive({"word/document.xml": huge}))]:
        assert f"{name} expands to more than 100 times its size" in read(name, content)[0].error


@pytest.mark.parametrize(
    ("module", "name", "content"),
    [("pypdfium2", "a.pdf", PDF), ("mammoth", "a.docx", DOCX), ("pyarrow", "a.parquet", parquet(RECORDS))],
    ids=short,
)
def test_a_missing_extra_is_named(read, monkeypatch, module, name, content):
    monkeypatch.setitem(sys.modules, module, None)
    assert read(name, content)[0].error.endswith('pip install "sumtone[documents]"')


def test_a_folder_is_read_in_order_without_clutter_and_counted(read):
    Path("in/sub").mkdir(parents=True)
    Path("in/.git").mkdir()
    os.mkfifo("in/pipe")
    for name in ["b.txt", "sub/a.txt", ".git/a.txt", "~$b.docx", "Thumbs.db"]:
        Path("in", name).write_text("Hello.")
    Path("in/a.mbox").write_bytes(mbox(message("One."), message("Two.")))
    Path("in/c.jsonl").write_text('{"text": "One."}\n{broken\n')
    names = ["a.mbox:1", "a.mbox:2", "b.txt", "c.jsonl:1", "c.jsonl:2", "sub/a.txt"]
    assert [item.id for item in read_all("in")] == [f"in/{name}" for name in names]
    with gathered([Path("in")]) as sources:
        assert count_documents(sources) == 6


def test_a_table_is_not_held_in_memory(tmp_path):
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": "word " * 2000}) + "\n") * 2000)
    tracemalloc.start()
    try:
        with gathered([tmp_path / "a.jsonl"]) as sources:
            assert sum(len(item.text) for item in read_documents(sources)) == 20_000_000
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()
