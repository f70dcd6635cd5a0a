"""Rows for the user to label: a random sample that checks the model, or other rows that teach it."""
