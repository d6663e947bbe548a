"""The documents in an uploaded file."""

import re
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sumtone.errors import SumtoneError
from sumtone.text.documents import Document, Failure, read_documents
from sumtone.text.sources import Source

MAX_DOCUMENTS = 16
_COMMAND_ONLY = "; name the text column with --text-field"


def uploaded_documents(filename: str | None, content: bytes) -> list[Document | Failure]:
    """`filename` gives only the ids and the format. The readers need a file, which is gone on return."""
    name = re.split(r"[/\\]", filename or "")[-1][-200:]
    if name in ("", "-", ".", ".."):
        name = "upload"
    with TemporaryDirectory(prefix="sumtone-") as folder:
        file = Path(folder, "upload")
        file.write_bytes(content)
        items = list(islice(read_documents([Source(Path(name), file)]), MAX_DOCUMENTS + 1))
    if len(items) > MAX_DOCUMENTS:
        raise SumtoneError(
            f"{name} holds more than {MAX_DOCUMENTS} documents; split it, or give it to `sumtone summarize`"
        )
    return [
        Failure(item.id, item.error.removesuffix(_COMMAND_ONLY)) if isinstance(item, Failure) else item
        for item in items
    ]
