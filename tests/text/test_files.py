import gzip
import io
import sys
import zipfile
from pathlib import Path

import pytest

from sumtone.errors import SumtoneError
from sumtone.text.files import read_lines, read_text

TEXT = "The café’s “menu” costs £5.\nIt’s fine.\n"


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.txt", TEXT)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_every_way_of_saving_reads_the_same(tmp_path, encoding, newline, pack):
    path = tmp_path / "a.txt"
    path.write_bytes(pack(TEXT.replace("\n", newline).encode(encoding)))
    assert read_text(path) == TEXT


@pytest.mark.parametrize("text", ["", "a\x1b[31m red \x07", "BMW sold cars.", "MZ", "GIF89a is a format."])
def test_odd_text_is_not_taken_for_binary(tmp_path, text):
    (tmp_path / "a").write_text(text)
    assert read_text(tmp_path / "a") == text


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert read_text(Path("-")) == TEXT
    assert not sys.stdin.closed


def test_only_line_ends_end_lines_and_blank_lines_stay(tmp_path):
    (tmp_path / "a").write_text("a\u2028b\x0cc\n\nd\n", encoding="utf-8")
    assert read_lines(tmp_path / "a") == ["a\u2028b\x0cc", "", "d"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.4\n1 0 obj\n", "not text.*pdf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text.*png"),
        (zipped(), "not text.*zip"),
        (bytes(range(256)), "not text.*binary data"),
        (gzip.compress(TEXT.encode())[:-9], "damaged gzip"),
        (b"plain text\n" * 200_000 + b"caf\xe9\n", "line 200001: not valid text"),
    ],
    ids=["pdf", "png", "zip", "bytes", "cut gzip", "late bad byte"],
)
def test_what_is_not_text_is_refused_with_its_cause(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(SumtoneError, match=message):
        read_text(tmp_path / "a")


def test_a_missing_file_a_folder_and_an_unreadable_path_are_named(tmp_path):
    (tmp_path / "file").touch()
    for name, message in [("gone", "gone does not exist"), ("", "is a folder"), ("file/a", "cannot read")]:
        with pytest.raises(SumtoneError, match=message):
            read_text(tmp_path / name)
