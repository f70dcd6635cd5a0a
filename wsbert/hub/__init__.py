"""Saving, loading, describing and publishing Hub packages."""
