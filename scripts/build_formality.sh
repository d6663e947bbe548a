#!/bin/sh
# Rebuild the shipped lexicon and judge. docs/formality.md says where the inputs come from.
set -eu
if [ $# -ne 3 ]; then
    echo "usage: $0 DATA EN_CORE_WEB_LG_FOLDER SPELLING_LIST" >&2
    exit 2
fi
data=$1 vectors=$2 dictionary=$3
assets=$(dirname "$0")/../src/sumtone/assets/formality

python -c 'import json, sys; [print(json.loads(line)["neutral"]) for line in sys.stdin]' \
    <"$data/registers/train.jsonl" |
    sumtone fit lexicon "$vectors" --dictionary "$dictionary" --neutral - --out "$assets/lexicon.safetensors"
sumtone fit judge "$data/formality/bean" --vectors "$vectors" --out "$assets/judge.safetensors"
