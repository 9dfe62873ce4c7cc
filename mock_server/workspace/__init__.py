"""Workspaces: each has a state, faults, a rate limit and a journal of its own."""
