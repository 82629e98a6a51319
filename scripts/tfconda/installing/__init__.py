"""Picks a channel's build for a machine, and installs it into an environment."""
