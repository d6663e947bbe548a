#!/usr/bin/env bash
# Rebuild the shipped support adapter. Usage: scripts/build_support.sh DATA OUT.safetensors
set -euo pipefail
labels="$(dirname "$0")/../data/support"
sumtone fit support "$1/registers/train.jsonl" --validation "$1/registers/validation.jsonl" \
  --labels "$labels/train.jsonl" --labels "$labels/written-public.jsonl" --labels "$labels/written-workplace.jsonl" \
  --source "$1/news/cnn.train.jsonl.gz" --source "$1/social/tldr.train.jsonl.gz" --source "$labels/documents.jsonl" \
  --out "$2"
