"""Corpus preparation, the papers' tables and rating studies."""
