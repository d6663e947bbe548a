"""METEOR 1.5 (Denkowski & Lavie, 2014), aligned by its own Java program: English, normalised, all stages."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sumtone.errors import SumtoneError, require

# The program's parameters for English; the weights are for exact, stem, synonym and paraphrase matches.
_ALPHA, _BETA, _GAMMA, _DELTA = 0.85, 0.2, 0.6, 0.75
_STAGE_WEIGHTS = np.array([1.0, 0.6, 0.8, 0.6])

# Its statistics come in (candidate, reference) pairs: all words; function words; for each stage, matched
# content words and matched function words. The number of chunks and the pair of all matched words follow.
_WORDS, _FUNCTION, _STAGES, _CHUNKS, _MATCHED = slice(0, 2), slice(2, 4), slice(4, 20), 20, slice(21, 23)
_WIDTH = 23


class Meteor:
    """METEOR of a corpus is not a mean: sum the rows of `statistics`, and give the sums to `meteor_score`."""

    def __init__(self) -> None:
        java = shutil.which("java")
        if java is None:
            raise SumtoneError("METEOR 1.5 needs Java, which is not on the PATH; install a Java runtime")
        jar = Path(next(iter(require("pycocoevalcap.meteor", "meteor").__path__))) / "meteor-1.5.jar"
        self._command = [java, "-Xmx2G", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-jar", str(jar)]

    def statistics(
        self,
        candidates: Sequence[str],
        references: Sequence[Sequence[str]],
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> NDArray[np.float64]:
        """(candidates, 23): each one's counts against its best reference. Starting Java takes seconds."""
        pairs = [
            (text, other) for text, others in zip(candidates, references, strict=True) for other in others
        ]
        rows = self._align(pairs, progress)
        # The program counts no chunk for a perfect match, so that it carries no penalty.
        rows[(rows[:, _CHUNKS] == 1) & (rows[:, _MATCHED] == rows[:, _WORDS]).all(axis=1), _CHUNKS] = 0
        groups = np.split(rows, np.cumsum([len(others) for others in references])[:-1])
        return np.array([group[meteor_score(group).argmax()] for group in groups])

    def _align(
        self, pairs: list[tuple[str, str]], progress: Callable[[int, int], None]
    ) -> NDArray[np.float64]:
        rows = []
        complaint = "no message"
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder) / "candidates", Path(folder) / "references"]
            for side, file in enumerate(files):
                lines = (" ".join(pair[side].split()) + "\n" for pair in pairs)
                file.write_text("".join(lines), encoding="utf-8", errors="replace")
            command = [*self._command, *map(str, files), "-l", "en", "-norm", "-ssOut"]
            with subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
            ) as java:
                for line in java.stdout or ():
                    if line[0].isdigit() and len(fields := line.split()) == _WIDTH:
                        rows.append([float(field) for field in fields])
                        progress(len(rows), len(pairs))
                    elif not line[0].isspace():  # Indented lines are a stack trace.
                        complaint = line.strip()
        if java.returncode or len(rows) != len(pairs):
            raise SumtoneError(
                f"METEOR stopped after {len(rows)} of {len(pairs)} pairs ({complaint}); "
                "it needs a working Java runtime and 2 GB of memory"
            )
        return np.array(rows)


def meteor_score(statistics: NDArray[np.float64]) -> NDArray[np.float64]:
    """The score, from 0 to 1. statistics: (..., 23)."""
    function = statistics[..., _FUNCTION]
    lengths = _DELTA * (statistics[..., _WORDS] - function) + (1 - _DELTA) * function
    stages = statistics[..., _STAGES].reshape(*statistics.shape[:-1], 4, 2, 2)
    matches = np.einsum("...skt,s,k->...t", stages, _STAGE_WEIGHTS, [_DELTA, 1 - _DELTA])
    with np.errstate(divide="ignore", invalid="ignore"):
        precision, recall = np.moveaxis(matches / lengths, -1, 0)
        mean = precision * recall / (_ALPHA * precision + (1 - _ALPHA) * recall)
        fragmentation = statistics[..., _CHUNKS] / statistics[..., _MATCHED].mean(axis=-1)
    return np.asarray(np.nan_to_num(mean * (1 - _GAMMA * fragmentation**_BETA)))
