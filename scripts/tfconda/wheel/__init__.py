"""Turns an installed build into a wheel."""
