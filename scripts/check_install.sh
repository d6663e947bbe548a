#!/usr/bin/env bash
# Install sumtone as a user would, into new environments outside the checkout, and summarize a text in each.
# Usage: scripts/check_install.sh
#
# A wheel of the working tree goes first, and converts the models. Then the git URL, which holds only what is
# committed, must give the same summaries from those conversions alone, as on a machine without a network.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"
python="${PYTHON:-python3}"
torch="${TORCH:-torch==2.13.0}"

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/user"  # One level down, so that there is no ../shared.
cd "$scratch/user"
unset PYTHONPATH

cat > note.txt <<'TEXT'
The town library will close for six weeks from 3 March while its roof is replaced. Engineers found in January that
water had weakened two of the beams above the reading room. The council has set aside 240,000 euros for the work.
During the closure, books can be returned at the post office, and no fines will be charged. The children's reading
group will meet in the school hall on Saturdays instead. Staff expect the building to reopen in the middle of April.
The head librarian said that she was sorry for the disruption, but that the beams could not safely be left for another
winter. A van with about 2,000 books will stand in the market square on Tuesdays and Fridays.
TEXT

check() {
  local name="$1" requirement="$2"
  echo "== $name" >&2
  "$name/bin/pip" install --quiet "$torch" "$requirement"
  "$name/bin/pip" check
  "$name/bin/sumtone" --version
  env "${@:3}" "$name/bin/sumtone" summarize note.txt --formality all --json > "$name.jsonl"
  "$name/bin/python" - "$name.jsonl" <<'PYTHON'
import json
import sys
from pathlib import Path

import sumtone

assert Path(sumtone.__file__).is_relative_to(sys.prefix), sumtone.__file__
results = [json.loads(line) for line in Path(sys.argv[1]).read_bytes().splitlines()]
assert [result["formality"] for result in results] == ["formal", "neutral", "informal"], results
for result in results:
    assert result["summary"] and result["sentences"], result
    print(f"{result['formality']}: {result['summary']}")
PYTHON
  du -sh "$name"
  rm -rf "$name"
}

"$python" -m venv wheel
wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
check wheel dist/sumtone-*.whl SUMTONE_CACHE="$PWD/cache"
du -sh dist/* cache/*/

mv cache copied
"$python" -m venv git
address="$("$python" -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$checkout")"
check git "git+$address" SUMTONE_CACHE="$PWD/copied" HF_HOME="$PWD/empty" HF_HUB_CACHE="$PWD/empty" HF_HUB_OFFLINE=1
diff wheel.jsonl git.jsonl
echo "Both installs work." >&2
