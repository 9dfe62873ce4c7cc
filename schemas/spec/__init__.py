"""Turns any OpenAPI 3.0 or 3.1 file into a contract in the form of memock's own."""
