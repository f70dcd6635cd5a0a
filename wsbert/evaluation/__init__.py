"""Metrics, their uncertainty, and the formats that predictions come in."""
