"""`Memock`, and the pytest plugin's fixtures."""
