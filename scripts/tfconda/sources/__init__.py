"""Fills the mirror, from which a build needs no network."""
