"""The cloze questions of CNN/Daily Mail (Hermann et al., 2015)."""

import hashlib
from collections import defaultdict
from pathlib import Path

from sumtone.errors import SumtoneError
from sumtone.text.files import read_text


def story_id(url: str) -> str:
    """The corpus names a story after the SHA-1 of its address."""
    return hashlib.sha1(url.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()


def read_answers(folder: Path) -> dict[str, list[str]]:
    """For each story's id, the answer to each of its questions, from the `.question` files under a folder."""
    answers = defaultdict(list)
    for path in sorted(folder.rglob("*.question")):
        blocks = [block.strip() for block in read_text(path).strip().split("\n\n")]
        if len(blocks) != 5:
            raise SumtoneError(
                f"{path} has {len(blocks)} blocks; a .question file has five, split by blank lines: "
                "address, context, question, answer and entities"
            )
        url, _, _, answer, listed = blocks
        names = {entity: name for entity, _, name in (line.partition(":") for line in listed.split("\n"))}
        if answer not in names:
            raise SumtoneError(f"{path} does not list its answer {answer[:40]!r}; fix or remove the file")
        answers[story_id(url)].append(names[answer])
    if not answers:
        raise SumtoneError(f"there are no .question files under {folder}; name the folder that holds them")
    return dict(answers)
