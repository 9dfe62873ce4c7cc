"""The routes of SDK 3 alone."""
