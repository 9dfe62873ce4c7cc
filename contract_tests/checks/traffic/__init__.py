"""Judges the calls that a user's own client made."""
