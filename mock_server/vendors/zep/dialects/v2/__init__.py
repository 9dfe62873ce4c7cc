"""The routes of SDKs 1 and 2 alone."""
