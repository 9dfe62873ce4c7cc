"""The routes of SDK 4."""
