"""Stance prediction and training."""
