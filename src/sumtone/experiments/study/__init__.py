"""Blind rating of summaries by people (Chawla et al., section 7)."""
