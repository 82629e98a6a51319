"""Conda channels: what they list, and adding to them atomically."""
