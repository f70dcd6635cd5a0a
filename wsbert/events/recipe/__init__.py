"""Rebuilds the fitted and extracted files in `wsbert/events/data`: `python -m wsbert.events.recipe DATA/events`."""
