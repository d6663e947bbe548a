#!/usr/bin/env bash
# Rebuild the shipped summarizer and its editor in OUT/model. Usage: scripts/build_model.sh DATA OUT
set -euo pipefail
here="$(dirname "$0")"
python "$here/build_corpus.py" "$1/registers" "$2/corpus"
sumtone train plain --out "$2/model" --set "data.train=$2/corpus/train.jsonl" --set "data.validation=$2/corpus/validation.jsonl"
sumtone fit editor "$here"/../data/editor/verdicts-*.csv.gz --phrases "$here/../data/editor/phrases.tsv" \
  --out "$2/model/editor.safetensors"
