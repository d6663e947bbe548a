"""The trainer, its rewards, and the fitting of scorers."""
