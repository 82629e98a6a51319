"""Chooses our variant for a machine or a request, and says whether it can be built."""
