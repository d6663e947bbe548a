"""Training and evaluating every row of the papers' tables. `run.reproduce` is the way in."""
