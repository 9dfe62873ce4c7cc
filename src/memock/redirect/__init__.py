"""Sends a program's calls to a vendor's host to the mock."""
