"""Metric tables, significance and reports."""
