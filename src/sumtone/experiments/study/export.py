"""Writing a study: a page for each rater, and the key that stays with the organiser."""

import hashlib
import json
import os
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from sumtone.errors import SumtoneError
from sumtone.experiments.study.material import Material
from sumtone.experiments.study.rating_page import rating_page
from sumtone.experiments.study.sampling import arrange, draw
from sumtone.experiments.study.stored import ANSWERS, KEY, PAGES, Key, Page, key_text
from sumtone.store.atomic import atomic_directory


def export(material: Material, out: Path, *, count: int, raters: int, seed: int, min_seconds: int) -> Key:
    """`out` appears whole or not at all, and nothing that exists is replaced."""
    if os.path.lexists(out):
        raise SumtoneError(f"{out} already exists, and a study is never overwritten; give a new --out")
    sample = draw(material.cases, count, seed)
    pages, files = {}, {}
    for rater in range(1, raters + 1):
        tasks, shown = zip(*arrange(sample, seed, rater), strict=True)
        page = Page(rater=rater, tasks=list(tasks))
        contents = json.dumps([page.model_dump(), list(map(asdict, shown))])
        digest = hashlib.sha256(contents.encode()).hexdigest()[:16]
        pages[digest] = page
        files[f"{PAGES}/rater-{rater}.html"] = rating_page(shown, digest, rater, min_seconds)
    domains = {case.id: case.domain for case in sample}
    key = Key(seed=seed, min_seconds=min_seconds, systems=material.systems, domains=domains, pages=pages)
    _write(out, {KEY: key_text(key), **files})
    return key


def _write(out: Path, files: dict[str, str]) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        # A private folder stands in for a lock: of two exports at once, the second's rename fails.
        with TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as private:
            whole = Path(private, "study")
            with atomic_directory(whole) as scratch:
                (scratch / PAGES).mkdir()
                (scratch / ANSWERS).mkdir()
                for name, text in files.items():
                    (scratch / name).write_text(text, encoding="utf-8", newline="\n")
            whole.rename(out)
    except OSError as error:
        raise SumtoneError(f"cannot write {out} ({error.strerror}); choose another place") from error
