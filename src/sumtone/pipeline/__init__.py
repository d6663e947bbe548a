"""From a document to a result: generate candidates, re-rank, reword."""
