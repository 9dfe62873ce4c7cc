"""`memock proxy`."""
