"""The redirect inside a Python process.

Child processes get this folder on PYTHONPATH and may not have memock. So its modules use the
standard library alone, run on Python 3.8, and have names that clash with nobody's.
"""
