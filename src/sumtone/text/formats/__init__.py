"""Readers that turn one file format each into plain text, with a line for each paragraph."""
