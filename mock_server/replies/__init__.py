"""Replies that need no vendor's code."""
