"""Readers of documents and tables; sentences; words."""
