"""Summaries in the register you ask for."""
