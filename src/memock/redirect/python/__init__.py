"""Sends a Python process's calls to a vendor's host to the mock.

Child processes get this folder on PYTHONPATH and may not have memock. So its modules use the
standard library alone, run on Python 3.8, and have names that clash with nobody's.
"""
