"""Zep: one model, and a thin dialect for each generation of its API."""
