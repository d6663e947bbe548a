"""Small PDF, DOCX and mail files, written without the libraries that read them."""

import io
import zipfile
from email.message import EmailMessage

PICTURE = b"BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"


def drawn(*texts):
    """A page's content from (x, y, text) or (x, y, text, size)."""
    operations = (f"BT /F {[*size, 10][0]} Tf {x} {y} Td ({text}) Tj ET" for x, y, text, *size in texts)
    return "\n".join(operations).encode("cp1252")


def pdf(*pages, trailer=b"", rotate=0):
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids)]
    for content in pages:
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Rotate %d/Resources%s/Contents %d 0 R>>"
        objects.append(page % (rotate, font, len(objects) + 2))
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(content), content))
    data, index = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, start=1):
        index += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = b"trailer<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, trailer, len(data))
    return data + index + end


def archive(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return data.getvalue()


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return archive(
        {"word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'}
    )


def message(body, subject="Audit", sender="Mei Tanaka <mei@example.com>", **content):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = sender, subject
    mail.set_content(body, **content)
    return mail


def mbox(*messages):
    return b"".join(b"From mei@example.com Thu Apr  9 16:02:00 2026\n%s\n" % bytes(each) for each in messages)
