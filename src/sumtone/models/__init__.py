"""Models that write summaries, behind two protocols."""
