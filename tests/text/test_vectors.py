import gzip
import json
import struct

import msgpack
import numpy as np
import pytest

from sumtone.errors import SumtoneError
from sumtone.text.spacy_vectors import string_key
from sumtone.text.vectors import read_vectors

TABLE = {"the": [1.0, 0.0, -2.0], "Café": [0.5, 0.25, 3.0], "cat": [-1.0, 4.0, 0.0]}
GLOVE = "the 1 0 -2\nCafé 0.5 0.25 3\ncat -1 4 0\n".encode()


def binary(separator=b"\n"):
    rows = (word.encode() + b" " + struct.pack("<3f", *vector) + separator for word, vector in TABLE.items())
    return b"3 3\n" + b"".join(rows)


def as_lists(vectors):
    return [(word, vector.tolist()) for word, vector in vectors.items()]


@pytest.fixture
def spacy_model(tmp_path):
    vocab = tmp_path / "model" / "model-1.0" / "vocab"
    vocab.mkdir(parents=True)
    with (vocab / "vectors").open("wb") as file:
        np.save(file, np.array(list(TABLE.values())[::-1], dtype=np.float32))
    rows = {string_key(word): 2 - at for at, word in enumerate(TABLE)}
    (vocab / "key2row").write_bytes(msgpack.packb(rows))
    (vocab / "strings.json").write_text(json.dumps(sorted([*TABLE, "no vector"])))
    return vocab


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n") + b"\r\n",
        b"3 3\n" + GLOVE,
        binary(),
        binary(separator=b""),
        gzip.compress(binary()),
        gzip.compress(GLOVE),
    ],
    ids=["glove", "glove-windows", "word2vec-text", "binary", "binary-packed", "binary-gzip", "glove-gzip"],
)
def test_every_file_format_gives_the_same_vectors(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    assert as_lists(read_vectors(tmp_path / "vectors").vectors) == list(TABLE.items())


def test_spacy_folder_gives_the_same_vectors(spacy_model):
    assert as_lists(read_vectors(spacy_model.parents[1]).vectors) == list(TABLE.items())


def test_string_keys_are_spacys():
    # Both are keys of en_core_web_lg; the second word is longer than one 8-byte block.
    assert string_key("coffee") == 3197928453018144401
    assert string_key("approximately") == 11760205900394871286


def test_words_left_out_keep_their_rank(tmp_path):
    (tmp_path / "vectors").write_bytes(GLOVE + b". . . 1 2 3\nthe 9 9 9\n")
    found = read_vectors(tmp_path / "vectors", keep=str.islower)
    assert found.ranks == {"the": 0, "Café": 1, "cat": 2, ". . .": 3}
    assert as_lists(found.vectors) == [("the", TABLE["the"]), ("cat", TABLE["cat"])]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1 is neither"),
        (b"Just some prose.\n", "line 1 is neither"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1 is neither"),
        (GLOVE + b"dog 1 2\n", "line 4 has 2 numbers, not 3"),
        (GLOVE + b"dog 1.5 2 3 4\n", "line 4 has 4 numbers, not 3"),
        (GLOVE + b"dog 1 x 3\n", "'dog' is not all numbers"),
        (GLOVE + b"dog 1 nan 3\n", "'dog' is not finite"),
        (b"4 3\n" + GLOVE, "promises 4 words and it holds 3"),
        (b"3 0\n", "promises 3 words of 0 numbers"),
        (binary()[:-5], "ends in the middle of a vector"),
        (gzip.compress(GLOVE)[:-12], "ended before"),
    ],
)
def test_bad_files_are_refused(tmp_path, content, cause):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(SumtoneError, match=cause):
        read_vectors(tmp_path / "vectors")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("key2row", msgpack.packb({}), "no table of words"),
        ("key2row", msgpack.packb({1: 7}), "does not match"),
        ("key2row", b"\x85\x01", "cannot read word vectors"),
        ("strings.json", b"{}", "not a list of strings"),
        ("vectors", b"junk", "cannot read word vectors"),
    ],
)
def test_bad_spacy_folders_are_refused(spacy_model, name, content, cause):
    (spacy_model / name).write_bytes(content)
    with pytest.raises(SumtoneError, match=cause):
        read_vectors(spacy_model)


def test_missing_vectors_are_refused(tmp_path):
    with pytest.raises(SumtoneError, match="does not exist"):
        read_vectors(tmp_path / "absent")
    with pytest.raises(SumtoneError, match="0 spaCy vector tables"):
        read_vectors(tmp_path)
