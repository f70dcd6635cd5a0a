"""Rebuilds the files in `wsbert/events/data` that are not written text: `python -m wsbert.events.recipe DATA/events`."""
