"""Turns the statements of an episode into facts and nodes."""
