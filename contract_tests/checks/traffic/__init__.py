"""Calls that a user's own client made: reading them, recording them and judging them."""
